vole_component(build vole_codegen vole_image vole_load vole_svd vole_target)
target_compile_definitions(vole_build PRIVATE VOLE_LLVM_PREFIX="${LLVM_PREFIX}")
