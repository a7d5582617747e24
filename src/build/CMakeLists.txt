vole_component(build vole_cgo vole_codegen vole_compile vole_image vole_load vole_svd vole_target)
target_compile_definitions(vole_build PRIVATE VOLE_LLVM_PREFIX="${LLVM_PREFIX}")
# LLD's libraries need LLVM's after them.
target_link_libraries(vole_build PRIVATE ${LLVM_PREFIX}/lib/liblldELF.a ${LLVM_PREFIX}/lib/liblldCommon.a llvm z zstd)
