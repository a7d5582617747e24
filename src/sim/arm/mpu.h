#pragma once

#include <array>
#include <optional>

#include "sim/core/bus.h"

namespace vole::sim::arm {

// The memory protection unit of ARMv6-M and ARMv7-M (PMSA), with eight regions.
class Mpu {
 public:
  static constexpr uint32_t first_register = 0xe000ed90, last_register = 0xe000edb8;

  // The smallest region is 2^`least_size_bits` bytes.
  explicit Mpu(unsigned least_size_bits) : least_size_bits_(least_size_bits) {}

  uint32_t read(uint32_t address) const;
  void write(uint32_t address, uint32_t value);
  // `in_hard_fault` is for any negative priority, at which the unit may be off.
  bool applies(bool in_hard_fault) const;
  // Whether all of an aligned block allows the access.
  bool permits(uint32_t address, uint32_t size, Access access, bool privileged) const;
  static bool executable_by_default(uint32_t address);

 private:
  struct Region {
    uint32_t base = 0;
    uint32_t attributes = 0;
  };

  bool permits_byte(uint32_t address, Access access, bool privileged) const;

  unsigned least_size_bits_;
  uint32_t control_ = 0;
  uint32_t selected_ = 0;
  std::array<Region, 8> regions_{};
};

}  // namespace vole::sim::arm
