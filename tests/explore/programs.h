// The firmware images that hold the scenarios.
#pragma once

#include <string>
#include <vector>

namespace vole::explore {

struct Chip {
  std::string target;
  std::string machine;
};

// The kernel is compiled differently for each set of features that a program uses, so the same scenarios go
// into several programs.
struct Program {
  std::string name;
  std::string folder;
  std::string tags;
  std::string cflags;
  bool is_faulty = false;  // It tests the explorer itself, and runs only when it is named.
};

const std::vector<Chip>& all_chips();
const std::vector<Program>& all_programs();

// Returns the ELF file's bytes. Throws Error.
std::string build_firmware(const std::string& vole, const Chip& chip, const Program& program);

}  // namespace vole::explore
