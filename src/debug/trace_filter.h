#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace vole::debug {

struct Trace;

// Passes a console's output on as it comes, but turns the trace that follows a panic or fatal error into a
// backtrace.
class TraceFilter {
 public:
  using Sink = std::function<void(std::string_view)>;

  // Where `elf` is empty or is not the firmware, `backtraces` gets the trace's own line and a note.
  TraceFilter(std::string elf, Sink console, Sink backtraces)
      : elf_(std::move(elf)), console_(std::move(console)), backtraces_(std::move(backtraces)) {}

  void write(std::string_view bytes);
  // Passes on what has been held back.
  void finish();

 private:
  bool may_be_trace() const;
  void end_line();
  std::string explain(const Trace& trace) const;

  std::string elf_;
  Sink console_;
  Sink backtraces_;
  std::string line_;
  std::string previous_line_;
  std::string pending_;   // For the console.
  bool dying_ = false;    // A fatal message has begun, which may take many lines.
  bool holding_ = false;  // All of `line_` has been kept from the console.
};

}  // namespace vole::debug
