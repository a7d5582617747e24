#pragma once

#include <string>
#include <vector>

#include "build/firmware.h"

namespace vole::build {

// Runs LLD, and returns the ELF file. `libraries` are linked only where referenced. Throws Error.
std::string link(const Options& options, const codegen::StackBounds& stacks,
                 const std::vector<ObjectFile>& objects, const std::vector<ObjectFile>& libraries);

}  // namespace vole::build
