file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(explore ${sources})
set_property(SOURCE main.cpp programs.cpp PROPERTY COMPILE_DEFINITIONS VOLE_PROGRAM="$<TARGET_FILE:vole>"
             FIRMWARE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/firmware")
target_link_libraries(explore PRIVATE vole_cli)
set_target_properties(explore PROPERTIES OUTPUT_NAME vole-explore)
add_dependencies(explore vole)
