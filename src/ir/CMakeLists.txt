vole_component(ir vole_support)
