vole_component(passes vole_ir)
