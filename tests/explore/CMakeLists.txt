file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(explore ${sources})
set_property(SOURCE main.cpp programs.cpp PROPERTY COMPILE_DEFINITIONS VOLE_PROGRAM="$<TARGET_FILE:vole>"
             FIRMWARE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/firmware")
target_link_libraries(explore PRIVATE vole_cli)
set_target_properties(explore PROPERTIES OUTPUT_NAME vole-explore)
add_dependencies(explore vole)

# A seeded part: one in so many of the single cuts, each also with a second one.
function(explore_part target program one_in)
  add_test(NAME explore.${target}.${program}
           COMMAND explore -target=${target} -program=${program} -one-in=${one_in} -pairs=100)
endfunction()
explore_part(pico go-threads 60)
explore_part(pico cpp-threads 40)
explore_part(pico go-no-select 10)
explore_part(pca10056 go-handlers 20)
explore_part(pca10056 freertos 20)
explore_part(bl602 go-threads 50)
explore_part(bl602 go-alone 10)
explore_part(bl602 cpp-handlers 20)
