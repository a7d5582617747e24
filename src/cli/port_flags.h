#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/flags.h"

namespace vole::cli {

// The flags of the commands that talk to a board.
class PortFlags {
 public:
  explicit PortFlags(Flags& flags);
  PortFlags(const PortFlags&) = delete;
  PortFlags& operator=(const PortFlags&) = delete;

  const std::string& port() const { return port_; }
  // `elf` serves to explain faults, and may be empty.
  void monitor(const std::vector<std::string>& usb_ids, const std::string& elf, bool after_reset) const;

 private:
  std::string port_;
  uint32_t baud_ = 115200;
};

}  // namespace vole::cli
