file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(random ${sources})
target_compile_options(random PRIVATE -O0)
target_compile_definitions(random PRIVATE VOLE_PROGRAM="$<TARGET_FILE:vole>"
                           LOCK_FLASH="${CMAKE_CURRENT_SOURCE_DIR}/firmware/lock_flash.cpp"
                           KEPT_PROGRAMS="${CMAKE_BINARY_DIR}/random")
target_link_libraries(random PRIVATE vole_cli vole_load)
set_target_properties(random PROPERTIES OUTPUT_NAME vole-random)
add_dependencies(random vole)

add_test(NAME random.seeded COMMAND random -seed=100 -programs=200 -jobs=1 -timeout=300)
