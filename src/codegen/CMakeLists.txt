vole_component(codegen vole_debug vole_ir vole_support)
