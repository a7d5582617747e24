add_library(count_plugin MODULE runner/count_plugin.cpp)

add_executable(bench runner/main.cpp runner/build_time.cpp runner/firmware_cost.cpp)
target_compile_options(bench PRIVATE -O0)
target_compile_definitions(bench PRIVATE VOLE_PROGRAM="$<TARGET_FILE:vole>" COUNT_PLUGIN="$<TARGET_FILE:count_plugin>"
                           PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")
target_link_libraries(bench PRIVATE vole_cli vole_load)
set_target_properties(bench PROPERTIES OUTPUT_NAME vole-bench)
add_dependencies(bench vole count_plugin)

# Both figures repeat exactly, so this is no timed test.
add_test(NAME bench.record COMMAND bench -check)
