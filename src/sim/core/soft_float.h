#pragma once

#include <cstdint>

namespace vole::sim {

enum class Rounding : uint8_t { nearest_even, toward_zero, down, up, nearest_away };

// IEEE 754 single precision on bit patterns, with rounding modes and exception flags.
//
// Each operation is done in the host's double precision, which is exact or is made to remember that it was
// not, and is then rounded here. So nothing depends on the host's floating-point environment.
class SoftFloat {
 public:
  static constexpr uint32_t sign_bit = 0x80000000;
  static constexpr uint32_t default_nan = 0x7fc00000;

  struct Flags {
    bool invalid = false;
    bool divide_by_zero = false;
    bool overflow = false;
    bool underflow = false;
    bool inexact = false;
    bool input_denormal = false;
  };
  enum class Order : uint8_t { less, equal, greater, unordered };

  Flags flags;
  Rounding rounding = Rounding::nearest_even;
  // Where the architectures differ.
  bool propagates_nans = false;
  bool flushes_to_zero = false;
  bool tiny_before_rounding = false;

  static bool is_nan(uint32_t value) { return (value & ~sign_bit) > 0x7f800000; }
  static bool is_signalling(uint32_t value) { return is_nan(value) && (value & 0x00400000) == 0; }

  uint32_t add(uint32_t a, uint32_t b);
  uint32_t subtract(uint32_t a, uint32_t b) { return add(a, is_nan(b) ? b : b ^ sign_bit); }
  uint32_t multiply(uint32_t a, uint32_t b);
  uint32_t divide(uint32_t a, uint32_t b);
  uint32_t square_root(uint32_t a);
  // a * b + addend, rounded once.
  uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t addend);
  Order compare(uint32_t a, uint32_t b, bool any_nan_is_invalid);

  // a * 2^fraction_bits, saturated to [least, greatest]. NaN gives `if_nan`.
  int64_t to_integer(uint32_t a, Rounding mode, int64_t least, int64_t greatest, int64_t if_nan,
                     int fraction_bits = 0);
  uint32_t from_integer(int64_t value, int fraction_bits = 0);
  // `alternative` is ARM's half-precision format, which has no infinities or NaNs.
  uint32_t from_half(uint32_t half, bool alternative);
  uint32_t to_half(uint32_t a, bool alternative);

 private:
  struct Format {
    int fraction_bits;
    int exponent_bits;
    bool has_infinity = true;
  };

  double unpack(uint32_t value);
  uint32_t choose_nan(uint32_t a, uint32_t b, uint32_t c = 0);
  uint32_t round_sum(double a, double b);
  uint32_t round(double value);
  uint32_t round_to(Format format, double value);
  uint32_t overflowed(Format format, bool negative);
};

}  // namespace vole::sim
