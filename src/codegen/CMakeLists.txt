vole_component(codegen vole_ir vole_support)
