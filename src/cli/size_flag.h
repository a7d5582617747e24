#pragma once

#include <string>

#include "cli/flags.h"

namespace vole::cli {

// -size, for the commands that make firmware.
class SizeFlag {
 public:
  explicit SizeFlag(Flags& flags);
  SizeFlag(const SizeFlag&) = delete;
  SizeFlag& operator=(const SizeFlag&) = delete;

  void report(const std::string& elf, const std::string& title) const;

 private:
  std::string kind_;
};

}  // namespace vole::cli
