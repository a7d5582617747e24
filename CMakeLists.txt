cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()
project(vole VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Assertions stay on in every build: a stopped compiler is better than wrong firmware.
add_compile_options(-O2 -Wall -Wextra -Werror -Wno-missing-field-initializers)
# libstdc++ 12 trips this warning in its own std::stable_sort.
add_compile_options(-Wno-deprecated-declarations)
add_link_options(-fuse-ld=lld)

option(VOLE_SANITIZE "Instrument everything for AddressSanitizer and UndefinedBehaviorSanitizer")
option(VOLE_FUZZ "The same, and for libFuzzer")
if(VOLE_SANITIZE OR VOLE_FUZZ)
  # Instrumented code takes longer to optimise than the unit tests take to run.
  add_compile_options(-O0 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                      -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(VOLE_FUZZ)
  add_compile_options(-O1 -fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} ${CCACHE})
endif()

enable_testing()
include(cmake/components.cmake)

file(GLOB parts CONFIGURE_DEPENDS src/*/CMakeLists.txt tests/*/CMakeLists.txt bench/CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# The build tree has the shape of an installation, so that programs find their data in one way.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/share/vole)
foreach(data firmware goroot targets)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${data} ${CMAKE_BINARY_DIR}/share/vole/${data} SYMBOLIC)
endforeach()

include(cmake/install.cmake)
