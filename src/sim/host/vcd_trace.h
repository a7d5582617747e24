#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "sim/core/time.h"

namespace vole::sim {

// Writes the pins' levels as a value change dump (IEEE 1364), in nanoseconds. Throws Error.
class VcdTrace {
 public:
  VcdTrace(const std::string& path, unsigned pin_count);

  void record(Time time, unsigned pin, bool high);
  void finish(Time time);

 private:
  void stamp(Time time);
  void put(const std::string& text);
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Time stamped_ = 0;
};

}  // namespace vole::sim
