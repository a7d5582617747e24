#include "types/real.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

namespace vole::types {
namespace {

constexpr int64_t kept_bits = 512;
// Working with more bits than are kept lets 1e9999 / 1e9998 come out as exactly 10.
constexpr mp_bitcnt_t working_bits = 768;
constexpr int64_t largest_exact_exponent = 4096;
constexpr int64_t largest_exact_bits = 2 * largest_exact_exponent;

int64_t bit_count(const mpz_class& value) {
  return static_cast<int64_t>(mpz_sizeinbase(value.get_mpz_t(), 2));
}

mpq_class times_power_of_two(const mpq_class& value, int64_t exponent) {
  if (exponent >= 0) return value << exponent;
  return value >> -exponent;
}

// The nearest whole number to a positive fraction, ties to even.
mpz_class nearest_integer(const mpq_class& value) {
  mpz_class whole = value.get_num() / value.get_den();
  const int against_half = cmp(mpq_class(value - whole), mpq_class(1, 2));
  if (against_half > 0 || (against_half == 0 && mpz_tstbit(whole.get_mpz_t(), 0) != 0)) ++whole;
  return whole;
}

int64_t exponent_of(const mpf_class& value) {
  long exponent = 0;
  mpf_get_d_2exp(&exponent, value.get_mpf_t());
  return exponent;
}

}  // namespace

Real::Real(mpq_class fraction) : fraction_(std::move(fraction)) {
  if (std::max(bit_count(fraction_.get_num()), bit_count(fraction_.get_den())) > largest_exact_bits) {
    *this = from_float(to_float());
  }
}

Real Real::scaled(const mpz_class& mantissa, unsigned base, int64_t exponent) {
  const uint64_t magnitude = std::abs(exponent);
  if (magnitude <= largest_exact_bits) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), base, magnitude);
    if (exponent >= 0) return Real(mpq_class(mantissa * power));
    return Real(mpq_class(mantissa) / mpq_class(power));
  }
  mpf_class power(base, working_bits);
  mpf_pow_ui(power.get_mpf_t(), power.get_mpf_t(), magnitude);
  mpf_class value(mantissa, working_bits);
  if (exponent >= 0) {
    value *= power;
  } else {
    value /= power;
  }
  return from_float(value);
}

Real Real::from_float(const mpf_class& value) {
  Real result;
  if (sgn(value) == 0) return result;
  const int64_t exponent = exponent_of(value);
  if (std::abs(exponent) > largest_exact_exponent) {
    result.extreme_.emplace(value, working_bits);
    return result;
  }
  const mpz_class mantissa = nearest_integer(times_power_of_two(abs(mpq_class(value)), kept_bits - exponent));
  result.fraction_ = times_power_of_two(mpq_class(mantissa * sgn(value)), exponent - kept_bits);
  return result;
}

mpf_class Real::to_float() const { return extreme_ ? *extreme_ : mpf_class(fraction_, working_bits); }

int64_t Real::binary_exponent() const {
  if (extreme_) return exponent_of(*extreme_);
  return bit_count(fraction_.get_num()) - bit_count(fraction_.get_den());
}

double Real::rounded(int bits) const {
  const double infinity = std::copysign(std::numeric_limits<double>::infinity(), sign());
  int64_t exponent = binary_exponent();
  if (sign() == 0 || exponent < -2000) return 0;
  if (exponent > 2000) return infinity;

  const mpq_class magnitude = abs(fraction_);
  if (times_power_of_two(magnitude, -exponent) < 1) --exponent;
  const int64_t last_place = bits == 32 ? std::max<int64_t>(exponent - 23, -149)  //
                                        : std::max<int64_t>(exponent - 52, -1074);
  const mpz_class mantissa = nearest_integer(times_power_of_two(magnitude, -last_place));
  if (mantissa == 0) return 0;  // Constants have no negative zero.
  const double result = std::ldexp(mantissa.get_d(), static_cast<int>(last_place));
  if (bits == 32 && result > std::numeric_limits<float>::max()) return infinity;
  return std::copysign(result, sign());
}

std::string Real::to_string() const {
  if (is_integer() && bit_count(integer()) <= 128) return integer().get_str();
  std::array<char, 64> text{};
  gmp_snprintf(text.data(), text.size(), "%.6Fg", to_float().get_mpf_t());
  return text.data();
}

Real Real::operator+(const Real& other) const {
  return both_exact(other) ? Real(fraction_ + other.fraction_) : from_float(to_float() + other.to_float());
}

Real Real::operator-(const Real& other) const {
  return both_exact(other) ? Real(fraction_ - other.fraction_) : from_float(to_float() - other.to_float());
}

Real Real::operator*(const Real& other) const {
  return both_exact(other) ? Real(fraction_ * other.fraction_) : from_float(to_float() * other.to_float());
}

Real Real::operator/(const Real& other) const {
  return both_exact(other) ? Real(fraction_ / other.fraction_) : from_float(to_float() / other.to_float());
}

int Real::compare(const Real& other) const {
  return both_exact(other) ? cmp(fraction_, other.fraction_) : cmp(to_float(), other.to_float());
}

}  // namespace vole::types
