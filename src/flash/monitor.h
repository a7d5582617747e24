#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vole::flash {

// Connects a serial port to standard input and to `show`, until the port goes away. Throws Error.
void monitor(const std::string& port, uint32_t baud, const std::function<void(std::string_view)>& show);

}  // namespace vole::flash
