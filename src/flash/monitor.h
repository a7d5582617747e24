#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vole::flash {

// Gives more text to print after a line from the board, or none.
using LineReader = std::function<std::string(const std::string& line)>;

// Connects a serial port to standard input and output, until the port goes away. Throws Error.
void monitor(const std::string& port, uint32_t baud, const LineReader& explain);

}  // namespace vole::flash
