#include "types/constant.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "types/real.h"

namespace vole::types {

using syntax::Operator;

struct Constant::Number {
  Real real;
  Real imaginary;
};

// Pieces are joined when the text is first read, so that a + b + c + ... takes linear time.
struct Constant::Text {
  size_t length = 0;
  mutable std::string joined;
  mutable std::shared_ptr<const Text> left;
  mutable std::shared_ptr<const Text> right;
};

namespace {

constexpr int64_t max_binary_exponent = std::numeric_limits<int32_t>::max();

Real whole(const mpz_class& value) { return Real(mpq_class(value)); }

// Empty if the result needs more than 64 bits or is a fraction.
std::optional<int64_t> apply_small(Operator op, int64_t a, int64_t b) {
  int64_t result = 0;
  switch (op) {
    case Operator::add: return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Operator::subtract:
      return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Operator::multiply:
      return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Operator::bit_and: return a & b;
    case Operator::bit_or: return a | b;
    case Operator::bit_xor: return a ^ b;
    case Operator::bit_clear: return a & ~b;
    default: return std::nullopt;
  }
}

mpz_class apply_to_integers(Operator op, const mpz_class& a, const mpz_class& b) {
  switch (op) {
    case Operator::remainder: return a % b;
    case Operator::bit_and: return a & b;
    case Operator::bit_or: return a | b;
    case Operator::bit_xor: return a ^ b;
    default: assert(op == Operator::bit_clear); return a & ~b;
  }
}

// Removes a base prefix from lower-case digits, and returns the base.
int take_base(std::string_view& digits, bool is_imaginary) {
  if (digits.size() < 2 || digits[0] != '0') return 10;
  for (const auto& [letter, base] : {std::pair('x', 16), std::pair('o', 8), std::pair('b', 2)}) {
    if (digits[1] != letter) continue;
    digits.remove_prefix(2);
    return base;
  }
  return is_imaginary || digits.find_first_of(".e") != std::string_view::npos ? 10 : 8;
}

std::optional<Real> parse_real(std::string_view digits, int base) {
  int64_t exponent = 0;
  if (const size_t mark = digits.find(base == 16 ? 'p' : 'e'); mark != std::string_view::npos) {
    std::string_view written = digits.substr(mark + 1);
    if (written.starts_with('+')) written.remove_prefix(1);
    const auto parsed = std::from_chars(written.data(), written.data() + written.size(), exponent);
    if (parsed.ec != std::errc() || exponent > max_binary_exponent || exponent < -max_binary_exponent) {
      return std::nullopt;
    }
    digits = digits.substr(0, mark);
  }
  std::string mantissa(digits);
  if (const size_t point = mantissa.find('.'); point != std::string::npos) {
    mantissa.erase(point, 1);
    exponent -= static_cast<int64_t>(mantissa.size() - point) * (base == 16 ? 4 : 1);
  }
  return Real::scaled(mpz_class(mantissa, base), base == 16 ? 2 : 10, exponent);
}

}  // namespace

Constant Constant::boolean(bool value) {
  Constant result = integer(value ? 1 : 0);
  result.form_ = Form::boolean;
  return result;
}

Constant Constant::integer(int64_t value) {
  Constant result;
  result.small_ = value;
  return result;
}

Constant Constant::string(std::string value) {
  Constant result;
  result.form_ = Form::string;
  const size_t length = value.size();
  result.shared_ = std::make_shared<Text>(Text{length, std::move(value)});
  return result;
}

Constant Constant::complex(const Constant& real, const Constant& imaginary) {
  return from({real.number().real, imaginary.number().real});
}

std::optional<Constant> Constant::parse_number(std::string_view literal) {
  if (literal.size() > max_literal_length) return std::nullopt;
  std::string cleaned;
  for (const char character : literal) {
    if (character != '_') cleaned += llvm::toLower(character);
  }
  std::string_view digits = cleaned;
  const bool is_imaginary = digits.ends_with('i');
  if (is_imaginary) digits.remove_suffix(1);
  const int base = take_base(digits, is_imaginary);

  int64_t value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (!is_imaginary && parsed.ec == std::errc() && parsed.ptr == digits.data() + digits.size()) {
    return integer(value);
  }
  const std::optional<Real> real = parse_real(digits, base);
  if (!real) return std::nullopt;
  Constant result = is_imaginary ? from({Real(), *real}) : from({*real, Real()});
  if (result.exceeds_exponent_limit()) return std::nullopt;
  return result;
}

Constant Constant::from(Number number) {
  if (number.imaginary.sign() == 0 && number.real.is_integer() && number.real.integer().fits_slong_p()) {
    return integer(number.real.integer().get_si());
  }
  Constant result;
  result.form_ = Form::large;
  result.shared_ = std::make_shared<Number>(std::move(number));
  return result;
}

const Constant::Number& Constant::large() const {
  assert(form_ == Form::large);
  return *static_cast<const Number*>(shared_.get());
}

const Constant::Text& Constant::text() const {
  assert(form_ == Form::string);
  return *static_cast<const Text*>(shared_.get());
}

Constant::Number Constant::number() const {
  return form_ == Form::small ? Number{whole(small_), Real()} : large();
}

const std::string& Constant::as_string() const {
  const Text& all = text();
  if (!all.left) return all.joined;
  all.joined.reserve(all.length);
  std::vector<const Text*> pending{all.right.get(), all.left.get()};
  while (!pending.empty()) {
    const Text* piece = pending.back();
    pending.pop_back();
    if (piece->left) {
      pending.insert(pending.end(), {piece->right.get(), piece->left.get()});
    } else {
      all.joined += piece->joined;
    }
  }
  all.left = all.right = nullptr;
  return all.joined;
}

uint64_t Constant::as_bits() const {
  if (form_ != Form::large) return small_;
  mpz_class low;
  mpz_fdiv_r_2exp(low.get_mpz_t(), large().real.integer().get_mpz_t(), 64);
  return low.get_ui();
}

double Constant::real_part(int bits) const {
  if (form_ == Form::large) return large().real.rounded(bits);
  return bits == 32 ? static_cast<float>(small_) : static_cast<double>(small_);
}

double Constant::imaginary_part(int bits) const {
  return form_ == Form::large ? large().imaginary.rounded(bits) : 0;
}

std::string Constant::to_string() const {
  if (is_bool()) return as_bool() ? "true" : "false";
  if (form_ == Form::small) return std::to_string(small_);
  if (is_real()) return large().real.to_string();
  if (is_number()) return "(" + large().real.to_string() + " + " + large().imaginary.to_string() + "i)";

  constexpr size_t longest_shown = 60;
  std::string shown = "\"";
  for (const char byte : std::string_view(as_string()).substr(0, longest_shown)) {
    if (byte == '"' || byte == '\\') shown += '\\';
    shown +=
        llvm::isPrint(byte) ? std::string(1, byte) : "\\x" + llvm::toHex(llvm::StringRef(&byte, 1), true);
  }
  return shown + (string_length() > longest_shown ? "...\"" : "\"");
}

bool Constant::is_real() const {
  return form_ == Form::small || (form_ == Form::large && large().imaginary.sign() == 0);
}

bool Constant::is_integer() const { return form_ == Form::small || (is_real() && large().real.is_integer()); }

bool Constant::is_negative() const { return form_ == Form::large ? large().real.sign() < 0 : small_ < 0; }

bool Constant::exceeds_exponent_limit() const {
  return form_ == Form::large && (std::abs(large().real.binary_exponent()) > max_binary_exponent ||
                                  std::abs(large().imaginary.binary_exponent()) > max_binary_exponent);
}

size_t Constant::string_length() const { return text().length; }

size_t Constant::bit_length() const {
  if (form_ == Form::large) return mpz_sizeinbase(large().real.integer().get_mpz_t(), 2);
  return std::bit_width(small_ < 0 ? 0 - as_bits() : as_bits());
}

bool Constant::fits(int bits, bool is_signed) const {
  if (!is_signed) return !is_negative() && std::cmp_less_equal(bit_length(), bits);
  return form_ == Form::small && std::cmp_less(std::bit_width(small_ < 0 ? ~as_bits() : as_bits()), bits);
}

std::optional<int64_t> Constant::to_int64() const {
  return form_ == Form::small ? std::optional(small_) : std::nullopt;
}

Constant Constant::real() const { return form_ == Form::small ? *this : from({large().real, Real()}); }

Constant Constant::imaginary() const {
  return form_ == Form::small ? integer(0) : from({large().imaginary, Real()});
}

std::optional<Constant> Constant::rounded(int bits) const {
  if (form_ == Form::small && bit_length() <= std::numeric_limits<float>::digits) return *this;
  const double real = real_part(bits);
  const double imaginary = imaginary_part(bits);
  if (std::isinf(real) || std::isinf(imaginary)) return std::nullopt;
  return from({Real(mpq_class(real)), Real(mpq_class(imaginary))});
}

Constant Constant::shifted(int64_t left) const {
  if (form_ == Form::small && left >= 0 && bit_length() + left < 63) return integer(small_ << left);
  const mpz_class value = number().real.integer();
  return from({whole(left >= 0 ? mpz_class(value << left) : mpz_class(value >> -left)), Real()});
}

Constant Constant::apply(Operator op, const Constant& a, const Constant& b) {
  if (op == Operator::logical_and) return boolean(a.as_bool() && b.as_bool());
  if (op == Operator::logical_or) return boolean(a.as_bool() || b.as_bool());
  if (a.is_string()) {
    if (a.string_length() == 0) return b;
    if (b.string_length() == 0) return a;
    Constant result = a;
    result.shared_ = std::make_shared<Text>(Text{.length = a.string_length() + b.string_length(),
                                                 .left = std::static_pointer_cast<const Text>(a.shared_),
                                                 .right = std::static_pointer_cast<const Text>(b.shared_)});
    return result;
  }
  if (a.form_ == Form::small && b.form_ == Form::small) {
    if (const std::optional<int64_t> result = apply_small(op, a.small_, b.small_)) return integer(*result);
  }
  const auto [p, q] = a.number();
  const auto [r, s] = b.number();
  switch (op) {
    case Operator::add: return from({p + r, q + s});
    case Operator::subtract: return from({p - r, q - s});
    case Operator::multiply: return from({p * r - q * s, p * s + q * r});
    case Operator::divide: {
      if (b.is_real()) return from({p / r, q / r});
      const Real norm = r * r + s * s;
      return from({(p * r + q * s) / norm, (q * r - p * s) / norm});
    }
    default: return from({whole(apply_to_integers(op, p.integer(), r.integer())), Real()});
  }
}

Constant Constant::truncated_quotient(const Constant& a, const Constant& b) {
  return from({whole(a.number().real.integer() / b.number().real.integer()), Real()});
}

std::strong_ordering Constant::compare(const Constant& a, const Constant& b) {
  if (a.is_string()) return a.as_string() <=> b.as_string();
  if (a.form_ != Form::large && b.form_ != Form::large) return a.small_ <=> b.small_;
  const Number x = a.number();
  const Number y = b.number();
  const int by_real = x.real.compare(y.real);
  return (by_real != 0 ? by_real : x.imaginary.compare(y.imaginary)) <=> 0;
}

}  // namespace vole::types
