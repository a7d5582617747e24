#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "debug/control_flow.h"
#include "debug/source_map.h"

namespace vole::debug {

inline constexpr std::string_view trace_prefix = "trace: ";

// What firmware prints as it dies. docs/debugging.md has the format.
struct Trace {
  std::optional<uint32_t> fault_address;
  uint32_t link = 0;
  std::vector<uint32_t> stack;

  bool is_stack_overflow() const { return !fault_address && link == 1; }
};

// `message` is the line before. Gives none if `line` does not end in a trace.
std::optional<Trace> parse_trace(std::string_view message, std::string_view line);

struct CallStack {
  std::vector<uint32_t> addresses;  // Of the instruction that each function had reached, innermost first.
  bool guessed = false;             // Some were found by searching the stack.
  bool cut_short = false;           // The trace ended before the outermost function.
};

// Empty if the trace does not come from this program.
CallStack unwind(const Trace& trace, const SourceMap& map, ControlFlow& flow);

}  // namespace vole::debug
