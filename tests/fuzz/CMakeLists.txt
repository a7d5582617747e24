# Each source here is a libFuzzer program. In an ordinary build only the source itself is instrumented, which
# costs nothing and serves for short runs; `make fuzz` instruments everything. See `run`.
function(vole_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  add_dependencies(fuzzers fuzz_${name})
  add_test(NAME fuzz.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_BINARY_DIR} ${name} -seed=1 -runs=10000 -verbosity=0)
endfunction()

add_custom_target(fuzzers)
vole_fuzzer(go vole_types)
vole_fuzzer(image vole_image)
vole_fuzzer(index vole_rom)
vole_fuzzer(svd vole_svd)
