// Multiplication, division and the DSP extension (ARMv7-M ARM, A5.3.13 to A5.3.17).

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "sim/arm/cortex_m.h"
#include "sim/arm/fault_status.h"
#include "sim/arm/thumb32_fields.h"

namespace vole::sim::arm {
namespace {

int64_t half(uint32_t value, bool top) { return as_signed(sign_extend(top ? value >> 16 : value, 16)); }
int64_t whole(uint32_t value) { return as_signed(value); }

// The sum or the difference of the products of the halves, for SMLAD and its kin.
int64_t dual_product(uint32_t a, uint32_t b, bool exchange, bool subtract) {
  const int64_t top = half(a, true) * half(b, !exchange);
  return (half(a, false) * half(b, exchange)) + (subtract ? -top : top);
}

int64_t lane(uint32_t value, unsigned index, unsigned width, bool is_unsigned) {
  value >>= index * width;
  return is_unsigned ? int64_t{value & low_mask(width)} : whole(sign_extend(value, width));
}

}  // namespace

uint32_t CortexM::clamp_setting_q(int64_t value, int64_t least, int64_t greatest) {
  saturated_ |= value < least || value > greatest;
  return static_cast<uint32_t>(std::clamp(value, least, greatest));
}

uint32_t CortexM::truncate_setting_q(int64_t value) {
  saturated_ |= value != static_cast<int32_t>(value);
  return static_cast<uint32_t>(value);
}

void CortexM::multiply(uint32_t op) {
  const unsigned kind = bits(op, 22, 20);
  if (bits(op, 7, 6) != 0 || (kind != 1 && bit(op, 5))) undefined();
  if (kind != 0) {
    r_[rd(op)] = signal_multiply(op);
    return;
  }
  const uint32_t product = r_[rn(op)] * r_[rm(op)];
  const uint32_t addend = rt(op) == pc ? 0 : r_[rt(op)];
  r_[rd(op)] = bit(op, 4) ? addend - product : addend + product;
}

uint32_t CortexM::signal_multiply(uint32_t op) {
  require_m4();
  const uint32_t a = r_[rn(op)];
  const uint32_t b = r_[rm(op)];
  const int64_t addend = rt(op) == pc ? 0 : whole(r_[rt(op)]);
  const bool variant = bit(op, 4);
  switch (bits(op, 22, 20)) {
    case 1: return truncate_setting_q((half(a, bit(op, 5)) * half(b, variant)) + addend);  // SMLAxy
    case 2: return truncate_setting_q(dual_product(a, b, variant, false) + addend);        // SMLAD
    case 3: return truncate_setting_q(((whole(a) * half(b, variant)) >> 16) + addend);     // SMLAWy
    case 4: return truncate_setting_q(dual_product(a, b, variant, true) + addend);         // SMLSD
    case 5:
    case 6: {  // SMMLA, SMMLS
      const auto product = static_cast<uint64_t>(whole(a) * whole(b));
      return ((static_cast<uint64_t>(addend) << 32) + (bit(op, 21) ? 0 - product : product) +
              flag(variant, 31)) >>
             32;
    }
    default: {  // USADA8
      if (variant) undefined();
      int64_t sum = addend;
      for (unsigned i = 0; i < 4; ++i) sum += std::abs(lane(a, i, 8, true) - lane(b, i, 8, true));
      return static_cast<uint32_t>(sum);
    }
  }
}

void CortexM::divide(uint32_t op) {
  const uint32_t a = r_[rn(op)];
  const uint32_t b = r_[rm(op)];
  cycles_ += 5;
  if (b == 0 && bit(system_.ccr, 4)) raise(usage_fault, status::divide_by_zero, "a division by zero");
  if (b == 0)
    r_[rd(op)] = 0;
  else
    r_[rd(op)] = bit(op, 21) ? a / b : static_cast<uint32_t>(whole(a) / whole(b));
}

void CortexM::long_multiply(uint32_t op) {
  const uint32_t a = r_[rn(op)];
  const uint32_t b = r_[rm(op)];
  uint64_t result = (uint64_t{r_[rd(op)]} << 32) | r_[rt(op)];
  const unsigned kind = (bits(op, 22, 20) << 4) | bits(op, 7, 4);
  if (kind > 0x40 && kind != 0x60) require_m4();
  switch (kind) {
    case 0x00: result = whole(a) * whole(b); break;
    case 0x1f:
    case 0x3f: divide(op); return;
    case 0x20: result = uint64_t{a} * b; break;
    case 0x40: result += whole(a) * whole(b); break;
    case 0x48:
    case 0x49:
    case 0x4a:
    case 0x4b: result += half(a, bit(op, 5)) * half(b, bit(op, 4)); break;  // SMLALxy
    case 0x4c:
    case 0x4d:
    case 0x5c:
    case 0x5d: result += dual_product(a, b, bit(op, 4), bit(op, 20)); break;  // SMLALD, SMLSLD
    case 0x60: result += uint64_t{a} * b; break;
    case 0x66: result = (uint64_t{a} * b) + r_[rd(op)] + r_[rt(op)]; break;  // UMAAL
    default: undefined();
  }
  r_[rt(op)] = static_cast<uint32_t>(result);
  r_[rd(op)] = result >> 32;
}

// QADD, QDADD, QSUB and QDSUB.
void CortexM::saturating_arithmetic(uint32_t op) {
  require_m4();
  int64_t b = whole(r_[rn(op)]);
  if (bit(op, 4)) b = whole(clamp_setting_q(2 * b, INT32_MIN, INT32_MAX));
  r_[rd(op)] = clamp_setting_q(whole(r_[rm(op)]) + (bit(op, 5) ? -b : b), INT32_MIN, INT32_MAX);
}

// ADD8, ADD16, ASX, SUB8, SUB16 and SAX: signed or unsigned; wrapping, saturating or halving.
void CortexM::parallel_arithmetic(uint32_t op) {
  constexpr unsigned wrapping = 0, saturating = 1, halving = 2;
  require_m4();
  const unsigned mode = bits(op, 5, 4);
  if (mode == 3 || bits(op, 21, 20) == 3) undefined();
  const bool is_unsigned = bit(op, 6);
  const bool exchanges = bit(op, 21);
  const unsigned width = bits(op, 21, 20) == 0 ? 8 : 16;
  const uint32_t second = exchanges ? std::rotr(r_[rm(op)], 16) : r_[rm(op)];
  const int64_t greatest = low_mask(is_unsigned ? width : width - 1);
  uint32_t result = 0;
  uint32_t greater_equal = 0;
  for (unsigned i = 0; i < 32 / width; ++i) {
    const bool subtracts = bit(op, 22) != (exchanges && i == 0);
    const int64_t b = lane(second, i, width, is_unsigned);
    int64_t value = lane(r_[rn(op)], i, width, is_unsigned) + (subtracts ? -b : b);
    if (is_unsigned && !subtracts ? value > greatest : value >= 0)
      greater_equal |= low_mask(width / 8) << (i * width / 8);
    if (mode == saturating) value = std::clamp(value, is_unsigned ? 0 : -greatest - 1, greatest);
    if (mode == halving) value >>= 1;
    result |= (static_cast<uint32_t>(value) & low_mask(width)) << (i * width);
  }
  r_[rd(op)] = result;
  if (mode == wrapping) greater_equal_ = greater_equal;
}

}  // namespace vole::sim::arm
