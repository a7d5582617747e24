#pragma once

#include <string>

#include "debug/unwinder.h"

namespace vole::debug {

// Lines that name each function that had been called, with its file and line, much as Go prints them. Gives
// nothing if the trace does not come from this ELF file.
std::string describe_trace(const Trace& trace, const std::string& elf);

}  // namespace vole::debug
