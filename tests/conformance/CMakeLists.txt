add_executable(conformance main.cpp known_failures.cpp selection.cpp test_module.cpp verdict.cpp)
target_compile_options(conformance PRIVATE -O0)
target_compile_definitions(conformance PRIVATE VOLE_PROGRAM="$<TARGET_FILE:vole>"
                           KNOWN_FAILURES="${CMAKE_CURRENT_SOURCE_DIR}/known_failures")
target_link_libraries(conformance PRIVATE vole_cli vole_load)
set_target_properties(conformance PROPERTIES OUTPUT_NAME vole-conformance)
add_dependencies(conformance vole)

add_test(NAME conformance.errorcheck COMMAND conformance errorcheck -part=1/2 -jobs=1)
add_test(NAME conformance.run COMMAND conformance run -part=1/8 -jobs=1 -timeout=300)
add_test(NAME conformance.rundir COMMAND conformance rundir -part=1/4 -jobs=1 -timeout=300)
