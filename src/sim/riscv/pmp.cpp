#include "sim/riscv/pmp.h"

#include <bit>

#include "sim/core/bits.h"

namespace vole::sim::riscv {
namespace {

constexpr unsigned pmpaddr0 = 0x3b0;
constexpr unsigned lock_bit = 7;
enum Matching : uint8_t { off, top_of_range, four_bytes, power_of_two };

unsigned matching(uint8_t config) { return bits(config, 4, 3); }

}  // namespace

uint32_t Pmp::read(unsigned csr) const {
  if (csr >= pmpaddr0) return addresses_[csr - pmpaddr0];
  uint32_t word = 0;
  for (unsigned i = 0, index = 4 * (csr - first_csr); i < 4 && index < entries_; ++i, ++index)
    word |= uint32_t{configs_[index]} << (8 * i);
  return word;
}

bool Pmp::address_locked(unsigned index) const {
  if (bit(configs_[index], lock_bit)) return true;
  return index + 1 < entries_ && bit(configs_[index + 1], lock_bit) &&
         matching(configs_[index + 1]) == top_of_range;
}

void Pmp::write(unsigned csr, uint32_t value) {
  if (csr >= pmpaddr0) {
    if (csr - pmpaddr0 < entries_ && !address_locked(csr - pmpaddr0)) addresses_[csr - pmpaddr0] = value;
    return;
  }
  for (unsigned i = 0, index = 4 * (csr - first_csr); i < 4 && index < entries_; ++i, ++index)
    if (!bit(configs_[index], lock_bit)) configs_[index] = (value >> (8 * i)) & 0x9f;
}

bool Pmp::permits(uint32_t address, uint32_t size, Access access, bool machine_mode) const {
  const uint64_t last = uint64_t{address} + size - 1;
  for (unsigned i = 0; i < entries_; ++i) {
    const uint8_t config = configs_[i];
    if (matching(config) == off) continue;
    uint64_t start = uint64_t{addresses_[i]} << 2;
    uint64_t end = start + 4;
    if (matching(config) == top_of_range) {
      end = start;
      start = i == 0 ? 0 : uint64_t{addresses_[i - 1]} << 2;
    } else if (matching(config) == power_of_two) {
      const uint64_t length = uint64_t{8} << std::countr_one(addresses_[i]);
      start &= ~(length - 1);
      end = start + length;
    }
    if (start >= end || last < start || address >= end) continue;
    if (address < start || last >= end) return false;
    return (machine_mode && !bit(config, lock_bit)) || bit(config, static_cast<unsigned>(access));
  }
  return machine_mode;
}

}  // namespace vole::sim::riscv
