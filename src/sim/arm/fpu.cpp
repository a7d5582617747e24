// The single-precision floating-point unit, FPv4-SP (ARMv7-M ARM, A6).

#include <utility>

#include "sim/arm/cortex_m.h"
#include "sim/arm/fault_status.h"
#include "sim/arm/thumb32_fields.h"

namespace vole::sim::arm {
namespace {

unsigned sd(uint32_t op) { return (rt(op) << 1) | bits(op, 22, 22); }
unsigned sn(uint32_t op) { return (rn(op) << 1) | bits(op, 7, 7); }
unsigned sm(uint32_t op) { return (rm(op) << 1) | bits(op, 5, 5); }
bool is_double(uint32_t op) { return bit(op, 8); }

constexpr uint32_t sign = SoftFloat::sign_bit;
constexpr uint32_t mode_bits = 0x07c00000;  // AHP, DN, FZ and RMode

}  // namespace

uint32_t CortexM::fpscr() const {
  const SoftFloat::Flags& flags = float_.flags;
  return float_status_ | flag(flags.invalid, 0) | flag(flags.divide_by_zero, 1) | flag(flags.overflow, 2) |
         flag(flags.underflow, 3) | flag(flags.inexact, 4) | flag(flags.input_denormal, 7);
}

void CortexM::set_fpscr(uint32_t value) {
  static constexpr std::array modes{Rounding::nearest_even, Rounding::up, Rounding::down,
                                    Rounding::toward_zero};
  float_status_ = value & (0xf0000000 | mode_bits);
  float_.rounding = modes[bits(value, 23, 22)];
  float_.flushes_to_zero = bit(value, 24);
  float_.propagates_nans = !bit(value, 25);
  float_.flags = {.invalid = bit(value, 0),
                  .divide_by_zero = bit(value, 1),
                  .overflow = bit(value, 2),
                  .underflow = bit(value, 3),
                  .inexact = bit(value, 4),
                  .input_denormal = bit(value, 7)};
}

void CortexM::store_float_context(uint32_t address) {
  for (unsigned i = 0; i < 16; ++i) store<uint32_t>(address + (4 * i), s_[i]);
  store<uint32_t>(address + 0x40, fpscr());
  cycles_ += 17;
}

void CortexM::begin_float_instruction() {
  const unsigned access = bits(system_.cpacr, 21, 20);
  if (access != 3 && (access != 1 || !privileged())) {
    const std::string what = "a floating-point instruction while CPACR has the FPU off";
    if (options_.strict) throw Violation(what);
    raise(usage_fault, status::no_coprocessor, what);
  }
  if (bit(system_.fpccr, 0)) {  // An exception left room for registers that it did not save.
    set_bit(system_.fpccr, 0, false);
    store_float_context(system_.fpcar);
  }
  if (bit(system_.fpccr, 31) && !std::exchange(float_context_active_, true))
    set_fpscr(merge_bits(fpscr(), system_.fpdscr, mode_bits));
}

void CortexM::coprocessor(uint32_t op) {
  if (!is_m4() || bits(op, 11, 9) != 5)
    raise(usage_fault, status::no_coprocessor,
          "the coprocessor instruction " + hex(op) + ", which this core lacks");
  begin_float_instruction();
  if (bit(op, 28) || bits(op, 25, 24) == 3) undefined();
  if (bit(op, 25))
    bit(op, 4) ? float_move(op) : float_arithmetic(op);
  else
    bits(op, 24, 21) == 2 ? float_move_pair(op) : float_transfer(op);
}

void CortexM::float_arithmetic(uint32_t op) {
  if (is_double(op)) undefined();
  uint32_t& d = s_[sd(op)];
  const uint32_t n = s_[sn(op)];
  const uint32_t m = s_[sm(op)];
  const uint32_t negation = flag(bit(op, 6), 31);
  const unsigned kind = (bits(op, 23, 23) << 2) | bits(op, 21, 20);
  static constexpr std::array<uint8_t, 8> extra_cycles{2, 2, 0, 0, 13, 2, 2, 0};
  cycles_ += extra_cycles[kind];
  switch (kind) {
    case 0: d = float_.add(d, float_.multiply(n, m) ^ negation); break;         // VMLA, VMLS
    case 1: d = float_.add(d ^ sign, float_.multiply(n, m) ^ negation); break;  // VNMLS, VNMLA
    case 2: d = float_.multiply(n, m) ^ negation; break;                        // VMUL, VNMUL
    case 3: d = bit(op, 6) ? float_.subtract(n, m) : float_.add(n, m); break;
    case 4:
      if (bit(op, 6)) undefined();
      d = float_.divide(n, m);
      break;
    case 5: d = float_.multiply_add(n ^ negation, m, d ^ sign); break;  // VFNMS, VFNMA
    case 6: d = float_.multiply_add(n ^ negation, m, d); break;         // VFMA, VFMS
    default: float_unary(op); break;
  }
}

void CortexM::float_unary(uint32_t op) {
  uint32_t& d = s_[sd(op)];
  const uint32_t m = s_[sm(op)];
  const bool variant = bit(op, 7);
  if (!bit(op, 6)) {  // VMOV of an immediate
    d = flag(bit(op, 19), 31) | (bit(op, 18) ? 0x3e000000 : 0x40000000) | (bits(op, 17, 16) << 23) |
        (rm(op) << 19);
    return;
  }
  const unsigned half_shift = variant ? 16 : 0;
  const bool alternative_half = bit(float_status_, 26);
  switch (rn(op)) {
    case 0: d = variant ? m & ~sign : m; break;
    case 1:
      d = variant ? float_.square_root(m) : m ^ sign;
      cycles_ += variant ? 13 : 0;
      break;
    case 2: d = float_.from_half((m >> half_shift) & 0xffff, alternative_half); break;
    case 3:
      d = merge_bits(d, float_.to_half(m, alternative_half) << half_shift, 0xffffU << half_shift);
      break;
    case 4:
    case 5: {  // VCMP, VCMPE
      static constexpr std::array<uint32_t, 4> flags_of_order{0x8, 0x6, 0x2, 0x3};
      const SoftFloat::Order order = float_.compare(d, bit(op, 16) ? 0 : m, variant);
      float_status_ = (float_status_ & mode_bits) | (flags_of_order[static_cast<unsigned>(order)] << 28);
      break;
    }
    default: float_convert(op); break;
  }
}

// VCVT between floating point and integers or fixed point.
void CortexM::float_convert(uint32_t op) {
  uint32_t& d = s_[sd(op)];
  const uint32_t m = s_[sm(op)];
  const auto to_integer = [&](uint32_t value, Rounding mode, unsigned width, bool is_signed,
                              int fraction_bits) {
    const int64_t greatest = low_mask(is_signed ? width - 1 : width);
    return static_cast<uint32_t>(
        float_.to_integer(value, mode, is_signed ? -greatest - 1 : 0, greatest, 0, fraction_bits));
  };
  if (rn(op) == 8) {
    d = float_.from_integer(bit(op, 7) ? int64_t{as_signed(m)} : int64_t{m});
  } else if (rn(op) == 12 || rn(op) == 13) {
    d = to_integer(m, bit(op, 7) ? Rounding::toward_zero : float_.rounding, 32, bit(op, 16), 0);
  } else if ((rn(op) & 0xa) == 0xa) {
    const unsigned width = bit(op, 7) ? 32 : 16;
    const int fraction_bits = as_signed(width - sm(op));
    const bool is_signed = !bit(op, 16);
    if (fraction_bits < 0) undefined();
    if (bit(op, 18)) {
      d = to_integer(d, Rounding::toward_zero, width, is_signed, fraction_bits);
      return;
    }
    const Rounding mode = std::exchange(float_.rounding, Rounding::nearest_even);
    d = float_.from_integer(
        is_signed ? int64_t{as_signed(sign_extend(d, width))} : int64_t{d & low_mask(width)}, fraction_bits);
    float_.rounding = mode;
  } else {
    undefined();
  }
}

// VMOV of one core register, VMRS and VMSR.
void CortexM::float_move(uint32_t op) {
  const bool to_core = bit(op, 20);
  if (bits(op, 23, 21) == 7 && !is_double(op) && rn(op) == 1) {
    if (!to_core) {
      set_fpscr(r_[rt(op)]);
    } else if (rt(op) == pc) {
      set_apsr(merge_bits(xpsr(), float_status_, 0xf0000000));
    } else {
      r_[rt(op)] = fpscr();
    }
    return;
  }
  if (bits(op, 23, 22) != 0 || (is_double(op) ? bits(op, 7, 5) != 0 : bit(op, 21))) undefined();
  uint32_t& single = s_[sn(op) | bits(op, 21, 21)];
  if (to_core)
    r_[rt(op)] = single;
  else
    single = r_[rt(op)];
}

void CortexM::float_move_pair(uint32_t op) {
  const unsigned first = sm(op);
  if (bits(op, 7, 6) != 0 || !bit(op, 4) || first == 31 || (is_double(op) && bit(op, 5))) undefined();
  ++cycles_;
  if (bit(op, 20)) {
    r_[rt(op)] = s_[first];
    r_[rn(op)] = s_[first + 1];
  } else {
    s_[first] = r_[rt(op)];
    s_[first + 1] = r_[rn(op)];
  }
}

// VLDR, VSTR, VLDM and VSTM.
void CortexM::float_transfer(uint32_t op) {
  const bool before = bit(op, 24);
  const bool adds = bit(op, 23);
  const bool writes_back = bit(op, 21);
  const bool is_single_register = before && !writes_back;
  if (!is_single_register && before == adds) undefined();
  const uint32_t base = rn(op) == pc ? aligned_pc() : r_[rn(op)];
  const uint32_t moved = adds ? base + (4 * (op & 0xff)) : base - (4 * (op & 0xff));
  const unsigned register_words = is_double(op) ? 2 : 1;
  const unsigned words = is_single_register ? register_words : (op & 0xff) / register_words * register_words;
  if (words == 0 || sd(op) + words > s_.size() || (is_double(op) && bit(op, 22))) undefined();
  uint32_t address = before ? moved : base;
  require_aligned(address);
  for (unsigned i = sd(op); i < sd(op) + words; ++i, address += 4, ++cycles_) {
    if (bit(op, 20))
      s_[i] = load<uint32_t>(address);
    else
      store<uint32_t>(address, s_[i]);
  }
  if (writes_back) r_[rn(op)] = moved;
}

}  // namespace vole::sim::arm
