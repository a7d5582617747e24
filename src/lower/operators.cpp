// Arithmetic and comparison.
#include <algorithm>

#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Kind;
using ir::Op;
using ir::Value;
using syntax::Operator;

constexpr size_t most_parts_compared_inline = 4;

Op plain_op(Operator op) {
  switch (op) {
    case Operator::add: return Op::add;
    case Operator::subtract: return Op::subtract;
    case Operator::multiply: return Op::multiply;
    case Operator::divide: return Op::divide;
    case Operator::remainder: return Op::remainder;
    case Operator::bit_or: return Op::bit_or;
    case Operator::bit_xor: return Op::bit_xor;
    case Operator::shift_left: return Op::shift_left;
    case Operator::shift_right: return Op::shift_right;
    default: return Op::bit_and;
  }
}

// How many comparisons it takes part by part. Interfaces count as too many, since their order matters.
size_t comparison_count(const ir::Type* type) {
  constexpr size_t too_many = most_parts_compared_inline + 1;
  if (type->is_scalar() || type->is(Kind::string)) return 1;
  if (type->is(Kind::interface) || type->part_count() >= too_many) return too_many;
  size_t count = 0;
  for (size_t i = 0; i < type->part_count() && count < too_many; ++i)
    count += comparison_count(type->part(i));
  // An empty part counts too, or there could be any number of them.
  return std::max<size_t>(count, 1);
}

bool is_compared_in_memory(const ir::Type* type) {
  return (type->is(Kind::struct_) || type->is(Kind::array)) &&
         comparison_count(type) > most_parts_compared_inline;
}

void collect_terms(const syntax::Expr& expr, std::vector<const syntax::Expr*>& terms) {
  const auto* sum = syntax::unparen(&expr)->as<syntax::Binary>();
  if (!sum || expr.mode == syntax::Mode::constant) {
    terms.push_back(&expr);
    return;
  }
  collect_terms(*sum->left, terms);
  collect_terms(*sum->right, terms);
}

}  // namespace

Value* Body::binary_value(const syntax::Binary& binary) {
  const Type* type = type_of(binary);
  if (binary.op >= Operator::equal && binary.op <= Operator::greater_equal)
    return retype(comparison(binary), type);
  if (type->is(Kind::string)) return retype(concatenation(binary), type);
  Value* left = retype(value(*binary.left), type);
  return arithmetic(binary.op, left, right_operand(binary.op, *binary.right));
}

Value* Body::right_operand(Operator op, const Expr& expr) {
  // A constant count may stay untyped, as in x << 2.0.
  const bool is_shift = op == Operator::shift_left || op == Operator::shift_right;
  if (is_shift && expr.mode == syntax::Mode::constant)
    return constant_value(*expr.constant, types.basic(Kind::uint64));
  return value(expr);
}

Value* Body::arithmetic(Operator op, Value* left, Value* right) {
  const Type* type = left->type;
  if (type->is(Kind::string)) return retype(call_runtime("stringConcat", {scratch(), left, right}), type);
  if (type->is_complex()) return complex_arithmetic(op, left, right);
  Value* zero = program.zero(right->type);
  if (op == Operator::bit_clear) {
    right = binary(Op::bit_xor, right, program.constant(type, ~uint64_t{0}));
  } else if (op == Operator::shift_left || op == Operator::shift_right) {
    if (right->type->is_signed() && !is_runtime())
      check_runtime(compare(Op::less_equal, zero, right), "panicShift");
  } else if ((op == Operator::divide || op == Operator::remainder) && type->is_integer()) {
    check_runtime(compare(Op::not_equal, right, zero), "panicDivide");
  }
  return binary(plain_op(op), left, right);
}

Value* Body::complex_arithmetic(Operator op, Value* left, Value* right) {
  // As in Go, products and quotients of complex64 are worked out in double precision.
  const bool is_sum = op == Operator::add || op == Operator::subtract;
  const Type* part = left->type->part(0);
  const Type* working = is_sum ? part : types.basic(Kind::float64);
  Value* a = convert(extract(left, ir::real_part), working);
  Value* b = convert(extract(left, ir::imaginary_part), working);
  Value* c = convert(extract(right, ir::real_part), working);
  Value* d = convert(extract(right, ir::imaginary_part), working);
  Values parts;
  if (is_sum) {
    parts = {binary(plain_op(op), a, c), binary(plain_op(op), b, d)};
  } else if (op == Operator::multiply) {
    const Values products = {binary(Op::multiply, a, c), binary(Op::multiply, b, d),
                             binary(Op::multiply, a, d), binary(Op::multiply, b, c)};
    parts = {binary(Op::subtract, products[0], products[1]), binary(Op::add, products[2], products[3])};
  } else {
    const Type* wide = types.basic(Kind::complex128);
    Value* quotient = call_runtime("complexDivide", {compose(wide, {a, b}), compose(wide, {c, d})});
    parts = {extract(quotient, ir::real_part), extract(quotient, ir::imaginary_part)};
  }
  return compose(left->type, {convert(parts[0], part), convert(parts[1], part)});
}

Value* Body::concatenation(const syntax::Binary& binary) {
  std::vector<const Expr*> terms;
  collect_terms(binary, terms);
  Values parts;
  for (const Expr* term : terms) parts.push_back(retype(value(*term), types.string()));
  if (parts.size() == 2) return call_runtime("stringConcat", {scratch(), parts[0], parts[1]});
  return call_runtime("stringJoin", {scratch(), new_slice(types.slice_of(types.string()), parts)});
}

Value* Body::comparison(const syntax::Binary& binary) {
  if (binary.op == Operator::equal || binary.op == Operator::not_equal) {
    const Type* type = type_of(*binary.left);
    Value* same = nullptr;
    if (is_untyped_nil(*binary.left) || is_untyped_nil(*binary.right)) {
      same = is_nil(value(is_untyped_nil(*binary.left) ? *binary.right : *binary.left));
    } else if (is_compared_in_memory(type) && !type_of(*binary.right)->is(Kind::interface)) {
      Value* left = readable_address(operand(*binary.left));
      same = equals_in_memory(left, readable_address(operand(*binary.right)), type);
    } else {
      Value* left = borrowed_value(*binary.left);
      same = equals(left, borrowed_value(*binary.right));
    }
    return binary.op == Operator::equal ? same : logical_not(same);
  }

  Value* left = borrowed_value(*binary.left);
  Value* right = borrowed_value(*binary.right);
  if (binary.op == Operator::greater || binary.op == Operator::greater_equal) std::swap(left, right);
  const bool is_strict = binary.op == Operator::less || binary.op == Operator::greater;
  if (!left->type->is(Kind::string)) return compare(is_strict ? Op::less : Op::less_equal, left, right);
  return is_strict ? call_runtime("stringLess", {left, right})
                   : logical_not(call_runtime("stringLess", {right, left}));
}

Value* Body::is_nil(Value* value) { return is_null(value->type->is_scalar() ? value : extract(value, 0)); }

Value* Body::equals(Value* left, Value* right) {
  const Type* type = right->type->is(Kind::interface) ? right->type : left->type;
  left = assignable(left, type);
  right = assignable(right, type);
  if (type->is_scalar()) return compare(Op::equal, left, right);
  if (type->is(Kind::interface)) return call_runtime("interfacesEqual", {left, right});
  if (type->is(Kind::string)) {
    if (!left->constant() && !right->constant()) return call_runtime("stringEqual", {left, right});
    return compare(Op::equal, extract(left->constant() ? right : left, ir::length_part), integer(0));
  }
  if (is_compared_in_memory(type)) {
    Value* left_copy = spill(left);
    return equals_in_memory(left_copy, spill(right), type);
  }
  Value* all = nullptr;
  for (size_t i = 0; i < type->part_count(); ++i) {
    if (type->is(Kind::struct_) && type->fields[i].name == "_") continue;
    Value* left_part = extract(left, i);
    Value* same = equals(left_part, extract(right, i));
    all = all ? binary(Op::bit_and, all, same) : same;
  }
  return all ? all : boolean(true);
}

Value* Body::equals_in_memory(Value* left, Value* right, const Type* type) {
  return call_runtime("valuesEqual", {left, right, size_of(type), program.comparison_plan(type)});
}

}  // namespace vole::lower
