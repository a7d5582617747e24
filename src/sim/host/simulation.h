#pragma once

#include <string>

namespace vole::sim {

class Machine;

// Boots a loaded machine and runs it as its options say. `elf` gives source lines, if it names an ELF
// file.
int run_simulation(Machine& machine, const std::string& elf);

}  // namespace vole::sim
