#pragma once

#include <utility>
#include <vector>

#include "sim/options.h"

namespace vole::sim {

// An I2C bus with register files on it, seen a byte at a time. The first byte of a write selects a
// register, and every later byte, written or read, moves on to the next.
class I2cBus {
 public:
  explicit I2cBus(const std::vector<I2cRegisterFile>& devices) {
    for (const I2cRegisterFile& device : devices) targets_.push_back({.file = device});
  }

  // Whether a device acknowledged the address.
  bool start(unsigned address) {
    selected_ = nullptr;
    expects_register_ = true;
    for (Target& target : targets_)
      if (target.file.address == address) selected_ = &target;
    return selected_ != nullptr;
  }
  void write(uint8_t byte) {
    if (selected_ == nullptr) return;
    if (std::exchange(expects_register_, false))
      selected_->position = byte;
    else
      selected_->file.registers[selected_->position++] = byte;
  }
  uint8_t read() { return selected_ == nullptr ? 0xff : selected_->file.registers[selected_->position++]; }

 private:
  struct Target {
    I2cRegisterFile file;
    uint8_t position = 0;
  };

  std::vector<Target> targets_;
  Target* selected_ = nullptr;
  bool expects_register_ = false;
};

}  // namespace vole::sim
