vole_component(load vole_syntax)
