vole_component(cgo vole_load ${LLVM_PREFIX}/lib/libclang.so)
