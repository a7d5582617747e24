// A library for ROM is one module too, but it has no kernel, and Clang makes its code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "codegen/backend.h"

namespace vole::codegen {

// What each function or variable names.
using References = std::map<std::string, std::set<std::string>>;

struct Library {
  ModuleFiller fill;             // Go, if there is any. Its initialisers become a constructor.
  std::vector<Bitcode> bitcode;  // Not yet optimised, and at least one.
  const NativeSymbols* native = nullptr;
  std::vector<std::string> exports;
  std::vector<std::string> replaceable;  // No caller may inline these, or rely on what they do.
  Optimization optimization = Optimization::smallest;
};

struct JoinedLibrary {
  std::string bitcode;
  References references;  // As the source has them, before any inlining.
};

// Throws Error.
JoinedLibrary join_library(const Library& library);

// The functions that a module or a bitcode file defines for others to call. C++'s inline ones do not count.
std::vector<std::string> defined_functions(const llvm::Module& module);
std::vector<std::string> defined_functions(const Bitcode& file);

}  // namespace vole::codegen
