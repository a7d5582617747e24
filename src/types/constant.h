#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "syntax/tree.h"

namespace vole::types {

// An exact compile-time value. The accessors read a value that the checker has found representable.
//
// A number does not know whether it is an integer, a float or a complex: the type beside it does.
class Constant {
 public:
  static constexpr size_t max_integer_bits = 512;
  static constexpr size_t max_literal_length = 10'000;
  static constexpr size_t max_string_length = size_t{1} << 28;

  bool as_bool() const { return small_ != 0; }
  bool is_string() const { return form_ == Form::string; }
  const std::string& as_string() const;
  uint64_t as_bits() const;          // The low 64 bits, in two's complement, of a whole number of any kind.
  double real_part(int bits) const;  // Rounded once, to a float of 32 or 64 bits.
  double imaginary_part(int bits) const;
  std::string to_string() const;

  static Constant boolean(bool value);
  static Constant integer(int64_t value);
  static Constant string(std::string value);
  static Constant complex(const Constant& real, const Constant& imaginary);
  // A well-formed integer, floating-point or imaginary literal. Empty if it is past the limits.
  static std::optional<Constant> parse_number(std::string_view literal);

  bool is_bool() const { return form_ == Form::boolean; }
  bool is_number() const { return form_ == Form::small || form_ == Form::large; }
  bool is_real() const;
  bool is_integer() const;
  bool is_zero() const { return form_ == Form::small && small_ == 0; }
  bool is_negative() const;
  bool exceeds_exponent_limit() const;
  size_t string_length() const;
  size_t bit_length() const;                  // Of an integer's magnitude.
  bool fits(int bits, bool is_signed) const;  // Of an integer.
  std::optional<int64_t> to_int64() const;

  Constant real() const;
  Constant imaginary() const;
  std::optional<Constant> rounded(int bits) const;  // Both parts. Empty if one overflows.
  Constant shifted(int64_t left) const;             // Of an integer; to the right if negative.

  // Arithmetic, bitwise and logical operators. The operands suit the operator, and a divisor is not zero.
  static Constant apply(syntax::Operator op, const Constant& a, const Constant& b);
  static Constant truncated_quotient(const Constant& a, const Constant& b);
  // Complex numbers are ordered by their real and then their imaginary parts, so that all can be sorted.
  static std::strong_ordering compare(const Constant& a, const Constant& b);

 private:
  // A number is `small` whenever it can be, so equal numbers have the same form.
  enum class Form : uint8_t { boolean, small, large, string };
  struct Number;
  struct Text;

  static Constant from(Number number);
  Number number() const;
  const Number& large() const;
  const Text& text() const;

  Form form_ = Form::small;
  int64_t small_ = 0;
  std::shared_ptr<const void> shared_;  // A Number or a Text.
};

}  // namespace vole::types
