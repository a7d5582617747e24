#pragma once

#include <string>
#include <vector>

#include "build/firmware.h"

namespace vole::build {

struct Linked {
  std::string file;
  std::string warnings;
  std::string map;  // If it was asked for.
};

// Runs LLD with these flags and the target's C library. Throws Error.
Linked run_linker(const target::Target& target, const Strings& flags, const std::vector<ObjectFile>& objects,
                  const std::vector<ObjectFile>& libraries, bool with_map = false);

// Links a program with stacks of the right sizes, and returns the ELF file.
// `libraries` are linked only where referenced. Throws Error.
std::string link(const Options& options, const codegen::StackFacts& stacks,
                 const std::vector<ObjectFile>& objects, const std::vector<ObjectFile>& libraries);

}  // namespace vole::build
