vole_component(analysis vole_ir)
