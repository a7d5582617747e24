// The interpreter's loop, and the 16-bit Thumb instructions (ARMv7-M ARM, A5.2).

#include <bit>
#include <utility>

#include "sim/arm/cortex_m.h"
#include "sim/arm/fault_status.h"

namespace vole::sim::arm {
namespace {

bool is_wide(uint32_t first_halfword) { return first_halfword >= 0xe800; }
uint32_t size_of_list(uint32_t list) { return 4 * std::popcount(list); }

}  // namespace

// Inside an IT block, most of these instructions leave the flags alone.
template <bool SetsFlags>
[[gnu::always_inline]] inline void CortexM::narrow_data_processing(uint32_t op) {
  uint32_t& destination = r_[op & 7];
  const uint32_t a = destination;
  const uint32_t b = r_[bits(op, 5, 3)];
  const auto logical = [&](uint32_t result) {
    destination = result;
    if (SetsFlags) set_nz(result);
  };
  const auto shifted = [&](ShiftType type) {
    const Shifted result = shift(a, type, b & 0xff);
    logical(result.value);
    if (SetsFlags) carry_ = result.carry;
  };
  const auto sum = [&](uint32_t x, uint32_t y, bool carry) {
    destination = SetsFlags ? add_setting_flags(x, y, carry) : x + y + flag(carry, 0);
  };
  switch (bits(op, 9, 6)) {
    case 0: logical(a & b); break;
    case 1: logical(a ^ b); break;
    case 2: shifted(lsl); break;
    case 3: shifted(lsr); break;
    case 4: shifted(asr); break;
    case 5: sum(a, b, carry_); break;   // ADC
    case 6: sum(a, ~b, carry_); break;  // SBC
    case 7: shifted(ror); break;
    case 8: set_nz(a & b); break;                    // TST
    case 9: sum(0, ~b, true); break;                 // RSB
    case 10: add_setting_flags(a, ~b, true); break;  // CMP
    case 11: add_setting_flags(a, b, false); break;  // CMN
    case 12: logical(a | b); break;
    case 13: logical(a * b); break;
    case 14: logical(a & ~b); break;
    default: logical(~b); break;
  }
}

[[gnu::always_inline]] inline void CortexM::narrow_special(uint32_t op) {
  const unsigned number = (op & 7) | (bits(op, 7, 7) << 3);
  uint32_t value = operand(bits(op, 6, 3));
  switch (bits(op, 9, 8)) {
    case 0: value += operand(number); break;                           // ADD
    case 1: add_setting_flags(operand(number), ~value, true); return;  // CMP
    case 2: break;                                                     // MOV
    default:                                                           // BX, BLX
      if (bit(op, 7)) r_[lr] = next_pc_ | 1;
      ++cycles_;
      branch_exchange(value, !bit(op, 7));
      return;
  }
  if (number == pc) {
    jump(value);
    ++cycles_;
  } else {
    r_[number] = number == sp ? value & ~3U : value;
  }
}

[[gnu::always_inline]] inline void CortexM::narrow_register_offset(uint32_t op) {
  const uint32_t address = r_[bits(op, 5, 3)] + r_[bits(op, 8, 6)];
  uint32_t& data = r_[op & 7];
  ++cycles_;
  switch (bits(op, 11, 9)) {
    case 0: store<uint32_t>(address, data); break;
    case 1: store<uint16_t>(address, data); break;
    case 2: store<uint8_t>(address, data); break;
    case 3: data = sign_extend(load<uint8_t>(address), 8); break;
    case 4: data = load<uint32_t>(address); break;
    case 5: data = load<uint16_t>(address); break;
    case 6: data = load<uint8_t>(address); break;
    default: data = sign_extend(load<uint16_t>(address), 16); break;
  }
}

void CortexM::store_multiple(uint32_t address, uint32_t list) {
  require_aligned(address);
  for (; list != 0; list &= list - 1, address += 4, ++cycles_)
    store<uint32_t>(address, r_[std::countr_zero(list)]);
}

// Register `base` becomes `new_base` unless it is loaded. A fault leaves it as it was, for a restart.
void CortexM::load_multiple(uint32_t address, uint32_t list, unsigned base, uint32_t new_base) {
  require_aligned(address);
  for (uint32_t left = list; left != 0; left &= left - 1, address += 4, ++cycles_) {
    const auto number = static_cast<unsigned>(std::countr_zero(left));
    (number == base ? new_base : r_[number]) = load<uint32_t>(address);
  }
  r_[base] = new_base;
  if (!bit(list, pc)) return;
  cycles_ += 2;
  branch_exchange(r_[pc]);
}

[[gnu::always_inline]] inline void CortexM::narrow_miscellaneous(uint32_t op) {
  uint32_t& destination = r_[op & 7];
  const uint32_t source = r_[bits(op, 5, 3)];
  switch (bits(op, 11, 8)) {
    case 0x0: r_[sp] += bit(op, 7) ? 0 - (4 * bits(op, 6, 0)) : 4 * bits(op, 6, 0); break;
    case 0x1:
    case 0x3:
    case 0x9:
    case 0xb:  // CBZ, CBNZ
      if (is_v6m()) undefined();
      if ((destination != 0) == bit(op, 11)) branch((bits(op, 9, 9) << 6) | (bits(op, 7, 3) << 1));
      break;
    case 0x2: {  // SXTH, SXTB, UXTH, UXTB
      const unsigned width = bit(op, 6) ? 8 : 16;
      destination = bit(op, 7) ? source & low_mask(width) : sign_extend(source, width);
      break;
    }
    case 0x4:
    case 0x5: {  // PUSH
      const uint32_t list = (op & 0xff) | flag(bit(op, 8), lr);
      const uint32_t bottom = r_[sp] - size_of_list(list);
      store_multiple(bottom, list);
      r_[sp] = bottom;
      break;
    }
    case 0x6:
      if (bits(op, 7, 5) != 3) undefined();
      change_processor_state(op);
      break;
    case 0xa: {  // REV, REV16, REVSH
      const uint32_t reversed = __builtin_bswap32(source);
      if (bits(op, 7, 6) == 2) undefined();
      if (bit(op, 7))
        destination = sign_extend(reversed >> 16, 16);
      else
        destination = bit(op, 6) ? std::rotr(reversed, 16) : reversed;
      break;
    }
    case 0xc:
    case 0xd: {  // POP
      const uint32_t list = (op & 0xff) | flag(bit(op, 8), pc);
      load_multiple(r_[sp], list, sp, r_[sp] + size_of_list(list));
      break;
    }
    case 0xe: breakpoint(); break;
    case 0xf:
      if ((op & 0xf) == 0) {
        hint(bits(op, 7, 4));
      } else {
        if (is_v6m()) undefined();
        it_state_ = op & 0xff;
      }
      break;
    default: undefined();
  }
}

template <bool SetsFlags>
[[gnu::always_inline]] inline void CortexM::execute_narrow(uint32_t op) {
  const auto low = [&]() -> uint32_t& { return r_[op & 7]; };
  const auto middle = [&] { return r_[bits(op, 5, 3)]; };
  const auto high = [&]() -> uint32_t& { return r_[bits(op, 10, 8)]; };
  const auto sum = [&](uint32_t x, uint32_t y, bool carry) {
    return SetsFlags ? add_setting_flags(x, y, carry) : x + y + flag(carry, 0);
  };
  const auto shifted = [&](ShiftType type) {
    const Shifted result = shift_by_immediate(middle(), type, bits(op, 10, 6));
    low() = result.value;
    if (!SetsFlags) return;
    set_nz(result.value);
    carry_ = result.carry;
  };
  // A load or a store takes a second cycle.
  const auto address = [&](uint32_t base, uint32_t offset) {
    ++cycles_;
    return base + offset;
  };
  const auto indexed = [&](unsigned scale) { return address(middle(), scale * bits(op, 10, 6)); };
  const uint32_t byte = op & 0xff;

  switch (op >> 11) {
    case 0: shifted(lsl); break;
    case 1: shifted(lsr); break;
    case 2: shifted(asr); break;
    case 3: {  // ADD and SUB of a register or three bits
      const uint32_t value = bit(op, 10) ? bits(op, 8, 6) : r_[bits(op, 8, 6)];
      low() = sum(middle(), bit(op, 9) ? ~value : value, bit(op, 9));
      break;
    }
    case 4:
      high() = byte;
      if (SetsFlags) set_nz(byte);
      break;
    case 5: add_setting_flags(high(), ~byte, true); break;
    case 6: high() = sum(high(), byte, false); break;
    case 7: high() = sum(high(), ~byte, true); break;
    case 8: bit(op, 10) ? narrow_special(op) : narrow_data_processing<SetsFlags>(op); break;
    case 9: high() = load<uint32_t>(address(aligned_pc(), 4 * byte)); break;
    case 10:
    case 11: narrow_register_offset(op); break;
    case 12: store<uint32_t>(indexed(4), low()); break;
    case 13: low() = load<uint32_t>(indexed(4)); break;
    case 14: store<uint8_t>(indexed(1), low()); break;
    case 15: low() = load<uint8_t>(indexed(1)); break;
    case 16: store<uint16_t>(indexed(2), low()); break;
    case 17: low() = load<uint16_t>(indexed(2)); break;
    case 18: store<uint32_t>(address(r_[sp], 4 * byte), high()); break;
    case 19: high() = load<uint32_t>(address(r_[sp], 4 * byte)); break;
    case 20: high() = aligned_pc() + (4 * byte); break;
    case 21: high() = r_[sp] + (4 * byte); break;
    case 22:
    case 23: narrow_miscellaneous(op); break;
    case 24:
      store_multiple(high(), byte);
      high() += size_of_list(byte);
      break;
    case 25: load_multiple(high(), byte, bits(op, 10, 8), high() + size_of_list(byte)); break;
    case 26:
    case 27:
      if (bits(op, 11, 8) == 14) undefined();
      if (bits(op, 11, 8) == 15)
        supervisor_call();
      else if (passes(bits(op, 11, 8)))
        branch(sign_extend(byte << 1, 9));
      break;
    case 28: branch(sign_extend(op << 1, 12)); break;
    default:
      next_pc_ = pc_ + 4;
      execute_wide((op << 16) | fetch(pc_ + 2));
      break;
  }
}

void CortexM::supervisor_call() {
  stop_ = 0;
  if (can_preempt(sv_call)) {
    set_pending(sv_call);
    return;
  }
  record_fault("an SVC instruction at a priority that cannot take it");
  take_fault({.exception = sv_call, .status = 0});
}

[[gnu::noinline]] void CortexM::execute_conditionally(uint32_t op) {
  const uint8_t state = it_state_;
  it_state_ = (state & 7) == 0 ? 0 : (state & 0xe0) | ((state << 1) & 0x1f);
  try {
    if (passes(state >> 4))
      execute_narrow<false>(op);
    else if (is_wide(op))
      next_pc_ += 2;
  } catch (const Fault&) {
    it_state_ = state;
    throw;
  }
}

void CortexM::execute() {
  try {
    if (!thumb_) {
      pc_ = next_pc_;
      raise(usage_fault, status::invalid_state, "a branch to " + hex(pc_) + " without the Thumb bit");
    }
    do {
      const uint32_t address = pc_ = next_pc_;
      const uint32_t op = fetch(address);
      next_pc_ = address + 2;
      ++cycles_;
      ++instructions_;
      if (it_state_ == 0) [[likely]]
        execute_narrow<true>(op);
      else
        execute_conditionally(op);
    } while (cycles_ < stop_);
  } catch (const Fault& fault) {
    next_pc_ = pc_;
    take_fault(fault);
  }
  if (exception_return_ != 0) return_from_exception(std::exchange(exception_return_, 0));
}

}  // namespace vole::sim::arm
