#include "sim/core/soft_float.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/core/bits.h"

namespace vole::sim {
namespace {

constexpr uint32_t infinity = 0x7f800000;
constexpr uint32_t quiet_bit = 0x00400000;

// The magnitude `value >> shift`, rounded.
uint64_t shift_rounding(uint64_t value, int shift, Rounding mode, bool negative, bool& inexact) {
  shift = std::min(shift, 63);
  const uint64_t kept = value >> shift;
  const uint64_t lost = value - (kept << shift);
  inexact = lost != 0;
  if (!inexact) return kept;
  const uint64_t half = uint64_t{1} << (shift - 1);
  bool up = false;
  switch (mode) {
    case Rounding::nearest_even: up = lost > half || (lost == half && bit(kept, 0)); break;
    case Rounding::nearest_away: up = lost >= half; break;
    case Rounding::down: up = negative; break;
    case Rounding::up: up = !negative; break;
    case Rounding::toward_zero: break;
  }
  return kept + (up ? 1 : 0);
}

// A finite double that is not zero: significand * 2^(exponent - 52).
struct Parts {
  uint64_t significand;
  int exponent;
};

Parts parts_of(double value) {
  const auto pattern = std::bit_cast<uint64_t>(value);
  constexpr uint64_t hidden = uint64_t{1} << 52;
  return {.significand = (pattern & (hidden - 1)) | hidden,
          .exponent = static_cast<int>((pattern >> 52) & 0x7ff) - 1023};
}

}  // namespace

double SoftFloat::unpack(uint32_t value) {
  if (flushes_to_zero && (value & infinity) == 0 && (value & ~sign_bit) != 0) {
    flags.input_denormal = true;
    value &= sign_bit;
  }
  return std::bit_cast<float>(value);
}

// The result of an operation that gave a NaN, from these operands or for want of any better answer.
uint32_t SoftFloat::choose_nan(uint32_t a, uint32_t b, uint32_t c) {
  for (const uint32_t operand : {a, b, c}) {
    if (!is_signalling(operand)) continue;
    flags.invalid = true;
    return propagates_nans ? operand | quiet_bit : default_nan;
  }
  for (const uint32_t operand : {a, b, c})
    if (is_nan(operand)) return propagates_nans ? operand : default_nan;
  flags.invalid = true;
  return default_nan;
}

uint32_t SoftFloat::overflowed(Format format, bool negative) {
  if (!format.has_infinity) {
    flags.invalid = true;
    return low_mask(format.exponent_bits + format.fraction_bits);
  }
  flags.overflow = flags.inexact = true;
  const bool stays_finite =
      rounding == Rounding::toward_zero || rounding == (negative ? Rounding::up : Rounding::down);
  return (low_mask(format.exponent_bits) << format.fraction_bits) - (stays_finite ? 1 : 0);
}

[[gnu::always_inline]] inline uint32_t SoftFloat::round_to(Format format, double value) {
  const bool negative = std::signbit(value);
  const uint32_t sign = flag(negative, format.exponent_bits + format.fraction_bits);
  const uint32_t top_exponent = low_mask(format.exponent_bits) << format.fraction_bits;
  if (value == 0) return sign;
  if (std::isinf(value)) return sign | (format.has_infinity ? top_exponent : overflowed(format, negative));

  const auto [significand, exponent] = parts_of(value);
  const int least_exponent = 2 - (1 << (format.exponent_bits - 1));
  const int shift = 52 - format.fraction_bits;
  const int deficit = std::max(least_exponent - exponent, 0);
  bool inexact = false;
  bool tiny = deficit > 0;
  if (tiny && flushes_to_zero && format.exponent_bits == 8) {
    flags.underflow = true;
    return sign;
  }
  if (deficit == 1 && !tiny_before_rounding)
    tiny = !bit(shift_rounding(significand, shift, rounding, negative, inexact), format.fraction_bits + 1);
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  const uint64_t magnitude =
      shift_rounding(significand, shift + deficit, rounding, negative, inexact) +
      (static_cast<uint64_t>(exponent + deficit - least_exponent) << format.fraction_bits);
  const uint64_t limit = format.has_infinity ? top_exponent : top_exponent + (1U << format.fraction_bits);
  if (magnitude >= limit) return sign | overflowed(format, negative);
  flags.inexact |= inexact;
  flags.underflow |= inexact && tiny;
  return sign | static_cast<uint32_t>(magnitude);
}

uint32_t SoftFloat::round(double value) { return round_to({.fraction_bits = 23, .exponent_bits = 8}, value); }

uint32_t SoftFloat::round_sum(double a, double b) {
  const double sum = a + b;
  if (sum == 0 && std::signbit(a) != std::signbit(b)) return rounding == Rounding::down ? sign_bit : 0;
  if (std::isinf(sum)) return round(sum);
  // Knuth's two-sum finds what the host rounded away. An odd last bit then stands for it.
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  auto pattern = std::bit_cast<uint64_t>(sum);
  if (error != 0 && !bit(pattern, 0))
    pattern = std::signbit(error) == std::signbit(sum) ? pattern + 1 : pattern - 1;
  return round(std::bit_cast<double>(pattern));
}

uint32_t SoftFloat::add(uint32_t a, uint32_t b) {
  const double x = unpack(a);
  const double y = unpack(b);
  return std::isnan(x + y) ? choose_nan(a, b) : round_sum(x, y);
}

uint32_t SoftFloat::multiply(uint32_t a, uint32_t b) {
  const double product = unpack(a) * unpack(b);
  return std::isnan(product) ? choose_nan(a, b) : round(product);
}

uint32_t SoftFloat::divide(uint32_t a, uint32_t b) {
  const double x = unpack(a);
  const double y = unpack(b);
  if (std::isnan(x / y)) return choose_nan(a, b);
  flags.divide_by_zero |= y == 0 && !std::isinf(x);
  return round(x / y);
}

uint32_t SoftFloat::square_root(uint32_t a) {
  const double x = unpack(a);
  return std::isnan(x) || x < 0 ? choose_nan(a, 0) : round(std::sqrt(x));
}

uint32_t SoftFloat::multiply_add(uint32_t a, uint32_t b, uint32_t addend) {
  const double product = unpack(a) * unpack(b);
  const double z = unpack(addend);
  // Infinity times zero is invalid even beside a quiet NaN.
  if (std::isnan(product) && !is_nan(a) && !is_nan(b) && !is_signalling(addend)) return choose_nan(0, 0);
  return std::isnan(product + z) ? choose_nan(addend, a, b) : round_sum(product, z);
}

SoftFloat::Order SoftFloat::compare(uint32_t a, uint32_t b, bool any_nan_is_invalid) {
  const double x = unpack(a);
  const double y = unpack(b);
  if (is_nan(a) || is_nan(b)) {
    flags.invalid |= any_nan_is_invalid || is_signalling(a) || is_signalling(b);
    return Order::unordered;
  }
  if (x == y) return Order::equal;
  return x < y ? Order::less : Order::greater;
}

int64_t SoftFloat::to_integer(uint32_t a, Rounding mode, int64_t least, int64_t greatest, int64_t if_nan,
                              int fraction_bits) {
  const double value = unpack(a);
  if (is_nan(a)) {
    flags.invalid = true;
    return if_nan;
  }
  if (value == 0) return 0;
  const auto [significand, exponent] = parts_of(value);
  bool inexact = false;
  // Anything from 2^40 up saturates alike.
  const int shift = 52 - std::min(exponent + fraction_bits, 40);
  const auto magnitude = static_cast<int64_t>(shift_rounding(significand, shift, mode, value < 0, inexact));
  const int64_t result = value < 0 ? -magnitude : magnitude;
  if (result < least || result > greatest)
    flags.invalid = true;
  else
    flags.inexact |= inexact;
  return std::clamp(result, least, greatest);
}

uint32_t SoftFloat::from_integer(int64_t value, int fraction_bits) {
  return round(static_cast<double>(value) / static_cast<double>(uint64_t{1} << fraction_bits));
}

uint32_t SoftFloat::from_half(uint32_t half, bool alternative) {
  const uint32_t sign = flag(bit(half, 15), 31);
  const int exponent = as_signed(bits(half, 14, 10));
  const uint32_t fraction = bits(half, 9, 0);
  if (exponent == 31 && !alternative) {
    const uint32_t wide = sign | infinity | (fraction << 13);
    return fraction == 0 ? wide : choose_nan(wide, 0);
  }
  return sign | round(std::ldexp(fraction | flag(exponent != 0, 10), std::max(exponent, 1) - 25));
}

uint32_t SoftFloat::to_half(uint32_t a, bool alternative) {
  if (!is_nan(a))
    return round_to({.fraction_bits = 10, .exponent_bits = 5, .has_infinity = !alternative}, unpack(a));
  if (alternative) {
    flags.invalid = true;
    return flag(bit(a, 31), 15);
  }
  const uint32_t nan = choose_nan(a, 0);
  return flag(bit(nan, 31), 15) | 0x7c00 | bits(nan, 22, 13);
}

}  // namespace vole::sim
