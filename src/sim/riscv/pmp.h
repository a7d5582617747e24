#pragma once

#include <array>

#include "sim/core/bus.h"

namespace vole::sim::riscv {

// Physical memory protection (RISC-V privileged specification, 3.7).
class Pmp {
 public:
  static constexpr unsigned first_csr = 0x3a0, last_csr = 0x3bf;

  explicit Pmp(unsigned entries) : entries_(entries) {}

  uint32_t read(unsigned csr) const;
  void write(unsigned csr, uint32_t value);
  bool permits(uint32_t address, uint32_t size, Access access, bool machine_mode) const;

 private:
  bool address_locked(unsigned index) const;

  unsigned entries_;
  std::array<uint8_t, 16> configs_{};
  std::array<uint32_t, 16> addresses_{};
};

}  // namespace vole::sim::riscv
