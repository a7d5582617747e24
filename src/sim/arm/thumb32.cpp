// 32-bit Thumb instructions: decoding, branches and data processing (ARMv7-M ARM, A5.3).

#include <bit>

#include "sim/arm/cortex_m.h"
#include "sim/arm/thumb32_fields.h"

namespace vole::sim::arm {
namespace {

unsigned shift_amount(uint32_t op) { return (bits(op, 14, 12) << 2) | bits(op, 7, 6); }
uint32_t immediate12(uint32_t op) { return (bits(op, 26, 26) << 11) | (bits(op, 14, 12) << 8) | (op & 0xff); }

}  // namespace

void CortexM::execute_wide(uint32_t op) {
  if ((op & 0xf8008000) == 0xf0008000) {
    branch_or_control(op);
    return;
  }
  if (is_v6m()) undefined();
  switch (bits(op, 28, 25)) {
    case 0x4:
      if (!bit(op, 22))
        multiple_transfer(op);
      else if (bit(op, 24) || bit(op, 21))
        dual_transfer(op);
      else
        exclusive_or_table(op);
      break;
    case 0x5: shifted_register(op); break;
    case 0x8:
    case 0xa: modified_immediate(op); break;
    case 0x9:
    case 0xb: plain_immediate(op); break;
    case 0xc: single_transfer(op); break;
    case 0xd:
      if (!bit(op, 24))
        register_operation(op);
      else
        bit(op, 23) ? long_multiply(op) : multiply(op);
      break;
    default: coprocessor(op); break;
  }
}

void CortexM::branch_or_control(uint32_t op) {
  const bool sign = bit(op, 26);
  const bool link = bit(op, 14);
  if (bit(op, 12)) {  // B, BL
    if (!link && is_v6m()) undefined();
    if (link) r_[lr] = next_pc_ | 1;
    ++cycles_;
    branch(sign_extend(flag(sign, 24) | flag(bit(op, 13) == sign, 23) | flag(bit(op, 11) == sign, 22) |
                           (bits(op, 25, 16) << 12) | (bits(op, 10, 0) << 1),
                       25));
  } else if (!link && bits(op, 25, 23) == 7) {
    control(op);
  } else if (link || is_v6m()) {
    undefined();
  } else if (passes(bits(op, 25, 22))) {
    branch(sign_extend(flag(sign, 20) | flag(bit(op, 11), 19) | flag(bit(op, 13), 18) |
                           (bits(op, 21, 16) << 12) | (bits(op, 10, 0) << 1),
                       21));
  }
}

void CortexM::control(uint32_t op) {
  constexpr unsigned clrex = 2, dsb = 4, isb = 6;
  cycles_ += is_v6m() ? 2 : 0;
  switch (bits(op, 26, 20)) {
    case 0x38: write_special(op & 0xff, bits(op, 11, 10), r_[rn(op)]); break;
    case 0x3a:
      if (is_v6m() || bits(op, 10, 8) != 0) undefined();
      hint(op & 0xff);
      break;
    case 0x3b:
      // Barriers have nothing to wait for: every access is complete before the next instruction.
      if (bits(op, 7, 4) == clrex && !is_v6m())
        exclusive_ = false;
      else if (bits(op, 7, 4) < dsb || bits(op, 7, 4) > isb)
        undefined();
      break;
    case 0x3e: r_[rd(op)] = read_special(op & 0xff); break;
    default: undefined();
  }
}

void CortexM::data_processing(uint32_t op, Shifted operand) {
  const bool sets_flags = bit(op, 20);
  const uint32_t a = rn(op) == pc ? 0 : r_[rn(op)];  // Makes MOV of ORR, and MVN of ORN.
  const uint32_t b = operand.value;
  // Comparisons name the pc, whose slot is spare.
  uint32_t& destination = r_[rd(op)];
  const auto logical = [&](uint32_t result) {
    destination = result;
    if (!sets_flags) return;
    set_nz(result);
    carry_ = operand.carry;
  };
  const auto sum = [&](uint32_t x, uint32_t y, bool carry) {
    destination = sets_flags ? add_setting_flags(x, y, carry) : x + y + flag(carry, 0);
  };
  switch (bits(op, 24, 21)) {
    case 0: logical(a & b); break;
    case 1: logical(a & ~b); break;
    case 2: logical(a | b); break;
    case 3: logical(a | ~b); break;
    case 4: logical(a ^ b); break;
    case 8: sum(a, b, false); break;
    case 10: sum(a, b, carry_); break;
    case 11: sum(a, ~b, carry_); break;
    case 13: sum(a, ~b, true); break;
    case 14: sum(~a, b, true); break;
    default: undefined();
  }
}

void CortexM::shifted_register(uint32_t op) {
  const Shifted operand = shift_by_immediate(r_[rm(op)], bits(op, 5, 4), shift_amount(op));
  if (bits(op, 24, 21) != 6) {
    data_processing(op, operand);
    return;
  }
  require_m4();  // PKHBT, PKHTB
  if (bit(op, 20) || bit(op, 4)) undefined();
  r_[rd(op)] = merge_bits(r_[rn(op)], operand.value, bit(op, 5) ? 0x0000ffff : 0xffff0000);
}

void CortexM::modified_immediate(uint32_t op) {
  static constexpr std::array<uint32_t, 4> repeats{1, 0x00010001, 0x01000100, 0x01010101};
  const uint32_t encoded = immediate12(op);
  if (encoded < 0x400)
    data_processing(op, {.value = (encoded & 0xff) * repeats[encoded >> 8], .carry = carry_});
  else
    data_processing(op, shift(0x80 | (encoded & 0x7f), ror, encoded >> 7));
}

void CortexM::plain_immediate(uint32_t op) {
  uint32_t& destination = r_[rd(op)];
  const uint32_t source = rn(op) == pc ? aligned_pc() : r_[rn(op)];
  const uint32_t immediate16 = (rn(op) << 12) | immediate12(op);
  const unsigned lowest = shift_amount(op);
  const unsigned last = bits(op, 4, 0);
  switch (bits(op, 24, 20)) {
    case 0x00: destination = source + immediate12(op); break;
    case 0x04: destination = immediate16; break;
    case 0x0a: destination = source - immediate12(op); break;
    case 0x0c: destination = (destination & 0xffff) | (immediate16 << 16); break;
    case 0x10:
    case 0x12:
    case 0x18:
    case 0x1a: saturate(op); break;
    case 0x14:    // SBFX
    case 0x1c: {  // UBFX
      if (lowest + last > 31) undefined();
      const uint32_t field = bits(source, lowest + last, lowest);
      destination = bit(op, 23) ? field : sign_extend(field, last + 1);
      break;
    }
    case 0x16:  // BFI, BFC
      if (last < lowest) undefined();
      destination = merge_bits(destination, rn(op) == pc ? 0 : source << lowest,
                               low_mask(last + 1) & ~low_mask(lowest));
      break;
    default: undefined();
  }
}

// SSAT, USAT, SSAT16 and USAT16.
void CortexM::saturate(uint32_t op) {
  const int64_t greatest = low_mask(bits(op, 4, 0));
  const int64_t least = bit(op, 23) ? 0 : -greatest - 1;
  const auto clamp = [&](uint32_t value) { return clamp_setting_q(as_signed(value), least, greatest); };
  const uint32_t source = r_[rn(op)];
  if (bit(op, 21) && shift_amount(op) == 0) {
    require_m4();
    r_[rd(op)] = (clamp(sign_extend(source, 16)) & 0xffff) | (clamp(sign_extend(source >> 16, 16)) << 16);
  } else {
    r_[rd(op)] = clamp(shift(source, bit(op, 21) ? asr : lsl, shift_amount(op)).value);
  }
}

// SXTAH, UXTAH, SXTAB16, UXTAB16, SXTAB and UXTAB, which add nothing when Rn is the pc.
void CortexM::extend(uint32_t op) {
  const unsigned kind = bits(op, 22, 21);
  if (kind == 3) undefined();
  if (kind == 1 || rn(op) != pc) require_m4();
  const uint32_t addend = rn(op) == pc ? 0 : r_[rn(op)];
  const uint32_t source = __builtin_rotateright32(r_[rm(op)], 8 * bits(op, 5, 4));
  const unsigned width = kind == 0 ? 16 : 8;
  const auto widen = [&](uint32_t value) {
    return bit(op, 20) ? value & low_mask(width) : sign_extend(value, width);
  };
  const uint32_t sum = addend + widen(source);
  r_[rd(op)] = kind == 1 ? (sum & 0xffff) | (((addend >> 16) + widen(source >> 16)) << 16) : sum;
}

void CortexM::register_operation(uint32_t op) {
  if (rt(op) != 15) undefined();
  if (!bit(op, 23) && bit(op, 7)) {
    extend(op);
    return;
  }
  if (bit(op, 23) && !bit(op, 7)) {
    parallel_arithmetic(op);
    return;
  }
  uint32_t& destination = r_[rd(op)];
  const uint32_t source = r_[rm(op)];
  if (!bit(op, 23)) {
    if (bits(op, 6, 4) != 0) undefined();
    const Shifted result = shift(r_[rn(op)], bits(op, 22, 21), source & 0xff);
    destination = result.value;
    if (!bit(op, 20)) return;
    set_nz(result.value);
    carry_ = result.carry;
    return;
  }
  switch ((bits(op, 22, 20) << 4) | bits(op, 6, 4)) {
    case 0x00:
    case 0x01:
    case 0x02:
    case 0x03: saturating_arithmetic(op); break;
    case 0x10: destination = __builtin_bswap32(source); break;
    case 0x11: destination = std::rotr(__builtin_bswap32(source), 16); break;
    case 0x12: destination = __builtin_bitreverse32(source); break;
    case 0x13: destination = sign_extend(__builtin_bswap32(source) >> 16, 16); break;
    case 0x20: {  // SEL
      require_m4();
      uint32_t mask = 0;
      for (unsigned i = 0; i < 4; ++i) mask |= flag(bit(greater_equal_, i), 8 * i) * 0xff;
      destination = merge_bits(source, r_[rn(op)], mask);
      break;
    }
    case 0x30: destination = std::countl_zero(source); break;
    default: undefined();
  }
}

}  // namespace vole::sim::arm
