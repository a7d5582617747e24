#pragma once

#include <string>

namespace vole::build {

// If a line from the console reports a hard fault, gives the function, file and line of its address, then
// those of each call that it was inlined into. Otherwise, or without debug information, gives nothing.
std::string explain_fault(const std::string& elf, const std::string& console_line);

}  // namespace vole::build
