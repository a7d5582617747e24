#pragma once

#include <string>
#include <vector>

#include "sim/options.h"

namespace vole::sim {

// Assembles a program that starts at `address`, and gives the ELF file.
std::string assemble(const std::string& source, std::vector<std::string> target_flags, uint32_t address);

struct Outcome {
  int status = -1;
  std::string console;
  std::string report;
  std::string error;
};

Outcome run_elf(const std::string& machine, const std::string& elf, Options options = {});

}  // namespace vole::sim
