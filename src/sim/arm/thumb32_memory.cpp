// 32-bit Thumb loads and stores (ARMv7-M ARM, A5.3.5 to A5.3.10).

#include <bit>
#include <utility>

#include "sim/arm/cortex_m.h"
#include "sim/arm/thumb32_fields.h"

namespace vole::sim::arm {

uint32_t CortexM::load_sized(uint32_t address, unsigned size) {
  if (size == 4) return load<uint32_t>(address);
  return size == 2 ? load<uint16_t>(address) : load<uint8_t>(address);
}

void CortexM::store_sized(uint32_t address, unsigned size, uint32_t value) {
  if (size == 4)
    store<uint32_t>(address, value);
  else
    size == 2 ? store<uint16_t>(address, value) : store<uint8_t>(address, value);
}

void CortexM::multiple_transfer(uint32_t op) {
  const bool decrements = bit(op, 24);
  if (decrements == bit(op, 23)) undefined();
  const uint32_t list = op & 0xffff;
  const uint32_t size = 4 * std::popcount(list);
  const uint32_t base = r_[rn(op)];
  const uint32_t moved = decrements ? base - size : base + size;
  const uint32_t start = decrements ? moved : base;
  const uint32_t new_base = bit(op, 21) ? moved : base;
  if (bit(op, 20)) {
    load_multiple(start, list, rn(op), new_base);
  } else {
    store_multiple(start, list);
    r_[rn(op)] = new_base;
  }
}

// LDRD and STRD.
void CortexM::dual_transfer(uint32_t op) {
  const uint32_t base = rn(op) == pc ? aligned_pc() : r_[rn(op)];
  const uint32_t moved = bit(op, 23) ? base + (4 * (op & 0xff)) : base - (4 * (op & 0xff));
  const uint32_t address = bit(op, 24) ? moved : base;
  require_aligned(address);
  cycles_ += 2;
  if (bit(op, 20)) {
    const uint32_t first = load<uint32_t>(address);
    r_[rd(op)] = load<uint32_t>(address + 4);
    r_[rt(op)] = first;
  } else {
    store<uint32_t>(address, r_[rt(op)]);
    store<uint32_t>(address + 4, r_[rd(op)]);
  }
  if (bit(op, 21)) r_[rn(op)] = moved;
}

void CortexM::exclusive_or_table(uint32_t op) {
  const bool is_word = !bit(op, 23);
  const bool loads = bit(op, 20);
  const unsigned narrow_size = bit(op, 4) ? 2 : 1;
  ++cycles_;
  if (!is_word && loads && bits(op, 7, 5) == 0) {  // TBB, TBH
    branch(2 * load_sized(operand(rn(op)) + (narrow_size * r_[rm(op)]), narrow_size));
    return;
  }
  if (!is_word && bits(op, 7, 5) != 2) undefined();
  const unsigned size = is_word ? 4 : narrow_size;
  const uint32_t address = r_[rn(op)] + (is_word ? 4 * (op & 0xff) : 0);
  require_aligned(address, size);
  if (loads) {
    r_[rt(op)] = load_sized(address, size);
    exclusive_ = true;
    return;
  }
  const bool succeeds = std::exchange(exclusive_, false);
  if (succeeds) store_sized(address, size, r_[rt(op)]);
  r_[is_word ? rd(op) : rm(op)] = succeeds ? 0 : 1;
}

void CortexM::single_transfer(uint32_t op) {
  const unsigned size = 1U << bits(op, 22, 21);
  const bool loads = bit(op, 20);
  const bool is_signed = bit(op, 24);
  if (size == 8 || (is_signed && (!loads || size == 4)) || (!loads && rn(op) == pc)) undefined();

  uint32_t address = r_[rn(op)];
  std::optional<uint32_t> new_base;
  if (rn(op) == pc) {
    address = bit(op, 23) ? aligned_pc() + (op & 0xfff) : aligned_pc() - (op & 0xfff);
  } else if (bit(op, 23)) {
    address += op & 0xfff;
  } else if (bit(op, 11) && (bit(op, 10) || bit(op, 8))) {
    const uint32_t moved = bit(op, 9) ? address + (op & 0xff) : address - (op & 0xff);
    if (bit(op, 10)) address = moved;
    if (bit(op, 8)) new_base = moved;
  } else if (bits(op, 11, 6) == 0) {
    address += r_[rm(op)] << bits(op, 5, 4);
  } else {
    undefined();
  }

  if (loads && rt(op) == pc && size != 4) return;  // PLD, PLI
  ++cycles_;
  if (loads) {
    const uint32_t value = load_sized(address, size);
    r_[rt(op)] = is_signed ? sign_extend(value, 8 * size) : value;
    if (rt(op) == pc) branch_exchange(value);
  } else {
    store_sized(address, size, r_[rt(op)]);
  }
  if (new_base) r_[rn(op)] = *new_base;
}

}  // namespace vole::sim::arm
