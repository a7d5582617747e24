#include "sim/arm/mpu.h"

#include "sim/core/bits.h"

namespace vole::sim::arm {
namespace {

constexpr uint32_t type_register = 0xe000ed90, control_register = 0xe000ed94, number_register = 0xe000ed98;
constexpr uint32_t smallest_subregion = 32;

// RBAR and RASR alternate, with their aliases.
bool is_base_register(uint32_t address) { return bit(address, 2); }

bool allows(uint32_t attributes, Access access, bool privileged) {
  if (access == Access::fetch && bit(attributes, 28)) return false;
  const bool reading = access != Access::write;
  switch (bits(attributes, 26, 24)) {
    case 1: return privileged;
    case 2: return privileged || reading;
    case 3: return true;
    case 5: return privileged && reading;
    case 6:
    case 7: return reading;
    default: return false;
  }
}

}  // namespace

uint32_t Mpu::read(uint32_t address) const {
  if (address == type_register) return regions_.size() << 8;
  if (address == control_register) return control_;
  if (address == number_register) return selected_;
  return is_base_register(address) ? regions_[selected_].base | selected_ : regions_[selected_].attributes;
}

void Mpu::write(uint32_t address, uint32_t value) {
  if (address == type_register) return;
  if (address == control_register) {
    control_ = value & 7;
  } else if (address == number_register) {
    selected_ = value % regions_.size();
  } else if (is_base_register(address)) {
    if (bit(value, 4)) selected_ = value % regions_.size();
    regions_[selected_].base = value & ~low_mask(least_size_bits_);
  } else {
    if (bit(value, 0) && bits(value, 5, 1) + 1 < least_size_bits_)
      throw Violation("MPU_RASR asks for a region smaller than this core's least, " +
                      std::to_string(1U << least_size_bits_) + " bytes");
    regions_[selected_].attributes = value & 0x173fff3f;
  }
}

bool Mpu::applies(bool in_hard_fault) const {
  return bit(control_, 0) && (!in_hard_fault || bit(control_, 1));
}

bool Mpu::executable_by_default(uint32_t address) {
  return address < 0x40000000 || (address >= 0x60000000 && address < 0xa0000000);
}

bool Mpu::permits(uint32_t address, uint32_t size, Access access, bool privileged) const {
  for (uint32_t offset = 0; offset < size; offset += smallest_subregion)
    if (!permits_byte(address + offset, access, privileged)) return false;
  return true;
}

bool Mpu::permits_byte(uint32_t address, Access access, bool privileged) const {
  for (auto region = regions_.rbegin(); region != regions_.rend(); ++region) {
    const unsigned size_bits = bits(region->attributes, 5, 1) + 1;
    if (!bit(region->attributes, 0) || ((address ^ region->base) & ~low_mask(size_bits)) != 0) continue;
    if (size_bits >= 8 && bit(region->attributes, 8 + bits(address, size_bits - 1, size_bits - 3))) continue;
    return allows(region->attributes, access, privileged);
  }
  return privileged && bit(control_, 2) && (access != Access::fetch || executable_by_default(address));
}

}  // namespace vole::sim::arm
