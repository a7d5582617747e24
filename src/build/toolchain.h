// The programs and libraries that come from the system, and how to call them for a target.
#pragma once

#include <string>

#include "build/cache.h"
#include "build/options.h"

namespace vole::build {

// The path of one of LLVM's programs, such as "clang".
std::string llvm_tool(const std::string& name);

// picolibc and libgcc for the target. Throws Error, naming the package, if they are missing.
Strings system_libraries(const target::Target& target);

// Changes when Clang or the libraries are replaced.
std::string toolchain_identity(const target::Target& target);

enum class Language : uint8_t { c, cxx, assembly };
std::optional<Language> language_of(const std::string& path);

enum class Origin : uint8_t { firmware, program };

// Clang's whole command line for a file, but for its output.
Strings clang_command(const Options& options, const std::string& path, Origin origin);

// Assembly, and files named *.native.cpp, become machine code. All else becomes bitcode.
bool is_native(const std::string& path);

}  // namespace vole::build
