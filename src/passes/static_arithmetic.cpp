// Arithmetic at build time. It must give exactly what the generated code would.
#include <bit>
#include <cmath>

#include "passes/interpreter.h"

namespace vole::passes {
namespace {

using ir::Op;
using ir::Type;

template <class Number>
Datum compare(Op op, Number a, Number b) {
  switch (op) {
    case Op::equal: return {a == b};
    case Op::not_equal: return {a != b};
    case Op::less:
    case Op::below: return {a < b};
    default: return {a <= b};
  }
}

// Each single operation on two float32 values rounds the same through a double as it does directly.
Datum calculate_floats(Op op, const Type* type, double a, double b) {
  double result = 0;
  switch (op) {
    case Op::add: result = a + b; break;
    case Op::subtract: result = a - b; break;
    case Op::multiply: result = a * b; break;
    case Op::divide: result = a / b; break;
    case Op::negate: result = -a; break;
    default: return compare(op, a, b);
  }
  if (std::isnan(result)) throw Uncertain();  // CPUs differ in a NaN's other bits.
  return {ir::float_bits(result, type)};
}

Datum convert(const Type* from, const Type* to, uint64_t bits) {
  if (from->is_float()) {
    const double value = ir::float_value(bits, from);
    if (std::isnan(value)) throw Uncertain();
    if (to->is_float()) return {ir::float_bits(value, to)};
    const double whole = std::trunc(value);
    const double limit = std::ldexp(1.0, static_cast<int>(8 * to->size()) - (to->is_signed() ? 1 : 0));
    if (whole >= limit || whole < (to->is_signed() ? -limit : 0)) throw Uncertain();
    return {ir::truncate(
        to->is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(whole)) : static_cast<uint64_t>(whole),
        to)};
  }
  const int64_t with_sign = ir::sign_extend(bits, from);
  if (to->is(ir::Kind::float32)) {  // Not through a double, which would round twice.
    return {std::bit_cast<uint32_t>(from->is_signed() ? static_cast<float>(with_sign)
                                                      : static_cast<float>(bits))};
  }
  if (to->is_float())
    return {
        ir::float_bits(from->is_signed() ? static_cast<double>(with_sign) : static_cast<double>(bits), to)};
  return {ir::truncate(from->is_signed() ? static_cast<uint64_t>(with_sign) : bits, to)};
}

uint64_t calculate_integers(Op op, const Type* type, uint64_t a, uint64_t b) {
  const uint64_t width = 8 * type->size();
  const int64_t signed_a = ir::sign_extend(a, type);
  const int64_t signed_b = ir::sign_extend(b, type);
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide:
      if (!type->is_signed()) return a / b;
      return signed_b == -1 ? -a : static_cast<uint64_t>(signed_a / signed_b);
    case Op::remainder:
      if (!type->is_signed()) return a % b;
      return signed_b == -1 ? 0 : static_cast<uint64_t>(signed_a % signed_b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::negate: return -a;
    case Op::shift_left: return b < width ? a << b : 0;
    case Op::shift_right:
      if (type->is_signed()) return static_cast<uint64_t>(signed_a >> std::min(b, width - 1));
      return b < width ? a >> b : 0;
    case Op::count_leading_zeros: return width - std::bit_width(a);
    case Op::count_trailing_zeros: return std::min<uint64_t>(std::countr_zero(a), width);
    default:
      if (type->is_signed() && op != Op::below && op != Op::below_equal)
        return compare(op, signed_a, signed_b).bits;
      return compare(op, a, b).bits;
  }
}

// What can be said of addresses without knowing where the objects will be.
Datum calculate_addresses(Op op, const Type* type, const Type* result_type, const Datum& a, const Datum& b) {
  const Object* first = a.target.object;
  const Object* second = b.target.object;
  const uint64_t offset = ir::truncate(op == Op::add ? a.bits + b.bits : a.bits - b.bits, type);
  if (op == Op::convert && result_type->size() == ir::word_size && !result_type->is_float()) return a;
  if (op == Op::add && (!first || !second)) return {offset, first ? a.target : b.target};
  if (op == Op::subtract && (!second || first == second)) return {offset, second ? Target() : a.target};
  if (op == Op::bit_and && !second && b.bits < first->alignment()) return {a.bits & b.bits};
  if (op >= Op::equal && first == second)
    return compare(op, static_cast<int32_t>(a.bits), static_cast<int32_t>(b.bits));
  const auto is_foreign = [](const Object* object) {
    return object && object->symbol && object->symbol->is_foreign;
  };
  const bool are_apart =
      (first || a.bits == 0) && (second || b.bits == 0) && !is_foreign(first) && !is_foreign(second);
  if ((op == Op::equal || op == Op::not_equal) && are_apart) return {op == Op::not_equal};
  throw Uncertain();
}

}  // namespace

Datum calculate(Op op, const Type* operand_type, const Type* result_type, const Datum& a, const Datum& b) {
  if (a.target.object || b.target.object) return calculate_addresses(op, operand_type, result_type, a, b);
  if (op == Op::convert) return convert(operand_type, result_type, a.bits);
  if (operand_type->is_float()) {
    return calculate_floats(op, operand_type, ir::float_value(a.bits, operand_type),
                            ir::float_value(b.bits, operand_type));
  }
  return {ir::truncate(calculate_integers(op, operand_type, a.bits, b.bits), result_type)};
}

}  // namespace vole::passes
