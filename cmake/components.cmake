find_package(GTest REQUIRED)

execute_process(COMMAND llvm-config-22 --prefix OUTPUT_VARIABLE LLVM_PREFIX
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_library(llvm INTERFACE)
# Searched last, since the folder also holds a cxxabi.h that is not our C++ library's.
target_compile_options(llvm INTERFACE -idirafter${LLVM_PREFIX}/include)
target_link_libraries(llvm INTERFACE ${LLVM_PREFIX}/lib/libLLVM-22.so)

add_custom_target(unit-tests)

# vole_component(NAME LIBRARY...) makes the library vole_NAME from the sources in this folder, and the
# test program NAME_test from those in tests/unit/NAME.
function(vole_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(vole_${name} STATIC ${sources})
  target_include_directories(vole_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(vole_${name} PUBLIC ${ARGN})

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/unit/${name}/*.cpp)
  if(tests)
    add_executable(${name}_test ${tests})
    # Tests are quicker to build than to optimise.
    target_compile_options(${name}_test PRIVATE -O0)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_link_libraries(${name}_test PRIVATE vole_${name} GTest::gtest_main)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    add_dependencies(unit-tests ${name}_test)
    add_test(NAME unit.${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()
