vole_component(cli vole_build vole_flash vole_rom vole_sim vole_size)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS VOLE_VERSION="${PROJECT_VERSION}")

add_executable(vole main.cpp)
target_link_libraries(vole PRIVATE vole_cli)
