# Each folder here is one test for ctest: `ctest -R lit.build`. To run single files, give their paths to
# build/bin/vole-lit.
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/vole-lit @ONLY CONTENT [[#!/bin/sh
exec "@LLVM_PREFIX@/bin/lit" -sv --param build="@CMAKE_BINARY_DIR@" --param llvm="@LLVM_PREFIX@" "$@"
]])
file(COPY ${CMAKE_BINARY_DIR}/vole-lit DESTINATION ${CMAKE_BINARY_DIR}/bin
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

file(GLOB areas CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(area ${areas})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${area} AND NOT area STREQUAL "Inputs")
    add_test(NAME lit.${area} COMMAND ${CMAKE_BINARY_DIR}/bin/vole-lit -j2 ${CMAKE_CURRENT_SOURCE_DIR}/${area})
  endif()
endforeach()
