#include "debug/trace_filter.h"

#include <llvm/ADT/StringExtras.h>

#include <utility>

#include "debug/backtrace.h"
#include "support/error.h"

namespace vole::debug {
namespace {

constexpr size_t longest_line = 1 << 16;

}  // namespace

void TraceFilter::write(std::string_view bytes) {
  for (const char byte : bytes) {
    if (line_.size() == longest_line && !holding_) line_.erase(0, longest_line / 2);
    line_ += byte;
    if (!holding_) {
      pending_ += byte;
    } else if (byte != '\n' && !may_be_trace()) {
      pending_ += line_;
      holding_ = false;
    }
    if (byte == '\n') end_line();
  }
  if (!pending_.empty()) console_(std::exchange(pending_, {}));
}

bool TraceFilter::may_be_trace() const {
  if (line_.size() <= trace_prefix.size()) return trace_prefix.starts_with(line_);
  return line_.size() < longest_line && (llvm::isHexDigit(line_.back()) || llvm::isSpace(line_.back()));
}

void TraceFilter::end_line() {
  const std::optional<Trace> trace = dying_ ? parse_trace(previous_line_, line_) : std::nullopt;
  if (trace) {
    if (!pending_.empty()) console_(std::exchange(pending_, {}));
    backtraces_(explain(*trace));
  } else if (holding_) {
    pending_ += line_;
  }
  const llvm::StringRef text = line_;
  dying_ = !trace && (dying_ || text.contains("panic: ") || text.contains("fatal error: "));
  holding_ = dying_;
  if (!text.trim().empty()) previous_line_ = line_;
  line_.clear();
}

std::string TraceFilter::explain(const Trace& trace) const {
  if (elf_.empty()) return line_ + "note: for a backtrace, give the firmware's ELF file\n";
  try {
    if (std::string backtrace = describe_trace(trace, elf_); !backtrace.empty()) return backtrace;
    return line_ + "note: this trace does not fit the ELF file; is that the same firmware?\n";
  } catch (const Error& error) {
    return line_ + "note: " + error.what() + "\n";
  }
}

// A saved log may lack its last newline.
void TraceFilter::finish() {
  if (dying_ && parse_trace(previous_line_, line_))
    write("\n");
  else if (holding_)
    console_(line_);
}

}  // namespace vole::debug
