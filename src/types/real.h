#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>

namespace vole::types {

// A real number: an exact fraction while that is of reasonable size, and 512 significant bits beyond.
class Real {
 public:
  Real() = default;
  explicit Real(mpq_class fraction);
  // mantissa * base ** exponent
  static Real scaled(const mpz_class& mantissa, unsigned base, int64_t exponent);

  int sign() const { return extreme_ ? sgn(*extreme_) : sgn(fraction_); }
  bool is_integer() const { return !extreme_ && fraction_.get_den() == 1; }
  const mpz_class& integer() const { return fraction_.get_num(); }
  int64_t binary_exponent() const;  // To within one.
  double rounded(int bits) const;   // To nearest, ties to even; an infinity on overflow.
  std::string to_string() const;

  Real operator+(const Real& other) const;
  Real operator-(const Real& other) const;
  Real operator*(const Real& other) const;
  Real operator/(const Real& other) const;
  int compare(const Real& other) const;

 private:
  static Real from_float(const mpf_class& value);
  mpf_class to_float() const;
  bool both_exact(const Real& other) const { return !extreme_ && !other.extreme_; }

  mpq_class fraction_;
  std::optional<mpf_class> extreme_;  // Instead, for a magnitude far outside the range of any float64.
};

}  // namespace vole::types
