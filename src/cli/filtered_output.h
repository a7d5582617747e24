#pragma once

#include <thread>

#include "debug/trace_filter.h"

namespace vole::cli {

// Prints a console on standard output, and backtraces on standard error.
debug::TraceFilter make_console_filter(std::string elf);

// While this lives, what child processes write to standard output goes through such a filter.
class FilteredOutput {
 public:
  explicit FilteredOutput(std::string elf);  // Throws Error.
  FilteredOutput(const FilteredOutput&) = delete;
  FilteredOutput& operator=(const FilteredOutput&) = delete;
  // The children must have ended.
  ~FilteredOutput();

 private:
  int real_output_;
  std::thread reader_;
};

// Reads to the end.
void copy_through(int descriptor, debug::TraceFilter& filter);

}  // namespace vole::cli
