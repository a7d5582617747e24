// Checks what the passes and the code generator take for granted about Vole IR.
#pragma once

#include <string>
#include <vector>

namespace vole::ir {

class Program;

// One line for each thing that is wrong with the live functions and globals. Empty if all is well.
std::vector<std::string> verify(const Program& program);

}  // namespace vole::ir
