// A Go package as part of a ROM: its exported functions, and no main.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "build/go_program.h"
#include "rom/index.h"
#include "rom/manifest.h"

namespace vole::rom {

struct GoLibrary {
  build::GoProgram program;
  std::map<std::string, Signature> signatures;  // By exported name, written as signatures.h writes C's.
};

// Throws Error.
GoLibrary compile_go_library(const build::Options& options, const std::vector<std::string>& inputs,
                             const Index& index, const std::set<std::string>& opaque);

}  // namespace vole::rom
