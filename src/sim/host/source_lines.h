#pragma once

#include <cstdint>
#include <string>

namespace vole::sim {

// "\n  at main (main.cpp:12)", with a line for each function that was inlined there. Without debug
// information it gives what there is: the function, or only the address.
std::string describe_code(const std::string& elf, uint32_t address);

}  // namespace vole::sim
