vole_component(support llvm)
