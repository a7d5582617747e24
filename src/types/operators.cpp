// Specification: "Operators", "Constant expressions".
#include "types/analyzer.h"

namespace vole::types {
namespace {

// Enough to write the smallest float64 as 1.0 / (1 << n).
constexpr int64_t max_constant_shift = 1074;

Traits operand_traits(Operator op) {
  using enum Operator;
  switch (op) {
    case logical_and:
    case logical_or:
    case logical_not: return trait::boolean;
    case add: return trait::numeric | trait::string;
    case subtract:
    case multiply:
    case divide:
    case plus:
    case negate: return trait::numeric;
    default: return trait::integer;
  }
}

bool holds(Operator op, std::strong_ordering order) {
  switch (op) {
    case Operator::equal: return order == 0;
    case Operator::not_equal: return order != 0;
    case Operator::less: return order < 0;
    case Operator::less_equal: return order <= 0;
    case Operator::greater: return order > 0;
    default: return order >= 0;
  }
}

}  // namespace

void Analyzer::check_unary(syntax::Unary& unary) {
  if (unary.op == Operator::dereference) {
    check_dereference(unary);
    return;
  }
  Expr& operand = *unary.operand;
  if (unary.op == Operator::tilde) {
    error(unary, "invalid-operator", "cannot use ~ outside of interface or type constraint", {},
          "use ^ for bitwise complement");
    check_for_errors({&operand});
    return;
  }
  if (!check_value(operand)) return;
  if (unary.op == Operator::address) {
    if (operand.mode == Mode::variable || syntax::unparen(&operand)->as<syntax::CompositeLit>()) {
      set(unary, Mode::value, types_.pointer_to(operand.type));
    } else {
      error(operand, "not-addressable", "cannot take address of {}", {operand});
    }
  } else if (unary.op == Operator::receive) {
    here_.saw_call = true;
    set(unary, Mode::value, channel_element(operand, syntax::ChanDirection::receive, "receive from"));
  } else if (!types_.all_are(operand.type, operand_traits(unary.op))) {
    error(operand, "invalid-operator", "operator {} not defined on {}",
          {syntax::spelling(unary.op), operand});
  } else if (is_constant(operand)) {
    fold_unary(unary);
  } else {
    set(unary, Mode::value, operand.type);
  }
}

void Analyzer::check_dereference(syntax::Unary& unary) {
  Expr& operand = *unary.operand;
  if (!check_value_or_type(operand)) return;
  if (operand.mode == Mode::type) {
    require_value_type(operand);
    set(unary, Mode::type, types_.pointer_to(operand.type));
  } else if (const Pointer* pointer = types_.common<Pointer>(operand.type)) {
    set(unary, Mode::variable, pointer->element);
  } else {
    error(operand, "not-a-pointer", "cannot indirect {}", {operand});
  }
}

void Analyzer::fold_unary(syntax::Unary& unary) {
  const Type* type = unary.operand->type;
  Constant value = *unary.operand->constant;
  if (unary.op == Operator::logical_not) value = Constant::boolean(!value.as_bool());
  if (unary.op == Operator::negate) value = Constant::apply(Operator::subtract, Constant::integer(0), value);
  if (unary.op == Operator::complement) {
    Constant ones = Constant::integer(-1);
    if (types_.is(type, trait::unsigned_integer)) {
      const int64_t bits = int64_t{8} * basic(types_.underlying(type)->kind)->size;
      ones = Constant::apply(Operator::add, Constant::integer(1).shifted(bits), ones);
    }
    value = Constant::apply(Operator::bit_xor, value, ones);
  }
  set_folded(unary, type, std::move(value));
}

const Type* Analyzer::channel_element(Expr& channel, syntax::ChanDirection direction,
                                      std::string_view action) {
  const Chan* chan = types_.common<Chan>(channel.type);
  if (!chan) {
    reject(channel, "invalid-channel", "cannot {} non-channel {}", {action, channel});
  } else if (chan->direction != syntax::ChanDirection::both && chan->direction != direction) {
    reject(channel, "invalid-channel", "cannot {} {}-only channel {}",
           {action, direction == syntax::ChanDirection::send ? "receive" : "send", channel});
  }
  return is_valid(channel) ? chan->element : invalid_type();
}

void Analyzer::apply_binary(syntax::Binary& binary) {
  Expr& left = *binary.left;
  Expr& right = *binary.right;
  if (!is_valid(left) || !is_valid(right)) return;
  if (binary.op == Operator::shift_left || binary.op == Operator::shift_right) {
    apply_shift(binary);
    return;
  }
  if (!match_operands(binary.position, left, right)) return;
  if (is_comparison(binary.op)) {
    apply_comparison(binary);
    return;
  }

  const bool is_integer = types_.all_are(left.type, trait::integer);
  const bool divides = binary.op == Operator::divide || binary.op == Operator::remainder;
  if (!types_.identical(left.type, right.type)) {
    error(binary.position, "mismatched-types", "mismatched types {} and {}", {left.type, right.type});
  } else if (!types_.all_are(left.type, operand_traits(binary.op))) {
    error(left, "invalid-operator", "operator {} not defined on {}", {syntax::spelling(binary.op), left});
  } else if (divides && is_constant(right) && right.constant->is_zero() &&
             (is_constant(left) || is_integer)) {
    error(right, "division-by-zero", "division by zero");
  } else if (!is_constant(left) || !is_constant(right)) {
    set(binary, Mode::value, left.type);
  } else if (binary.op == Operator::divide && is_integer) {
    set_folded(binary, left.type, Constant::truncated_quotient(*left.constant, *right.constant));
  } else {
    set_folded(binary, left.type, Constant::apply(binary.op, *left.constant, *right.constant));
  }
}

// Gives an untyped operand the type of the other.
bool Analyzer::match_operands(At at, Expr& left, Expr& right) {
  if (is_untyped(left.type) && is_untyped(right.type)) {
    if (const Type* wider = wider_untyped(left.type, right.type)) {
      left.type = right.type = wider;
      return true;
    }
  } else {
    Expr& untyped = is_untyped(left.type) ? left : right;
    const Type* other = &untyped == &left ? right.type : left.type;
    if (!is_untyped(untyped.type)) return true;
    if (fit_untyped(untyped, other) != Fit::wrong_kind) return convert_untyped(untyped, other);
  }
  error(at, "mismatched-types", "mismatched types {} and {}", {left.type, right.type});
  return false;
}

void Analyzer::apply_comparison(syntax::Binary& comparison) {
  Expr& left = *comparison.left;
  Expr& right = *comparison.right;
  if (!require_comparable(comparison.position, comparison.op, left, right)) return;
  const Type* result = basic(Kind::untyped_bool);
  if (is_constant(left) && is_constant(right)) {
    const bool value = holds(comparison.op, Constant::compare(*left.constant, *right.constant));
    set_constant(comparison, result, Constant::boolean(value));
  } else if (convert_untyped(left, default_type(left.type)) &&
             convert_untyped(right, default_type(right.type))) {
    set(comparison, Mode::value, result);
  }
}

bool Analyzer::require_comparable(At at, Operator op, const Expr& left, const Expr& right) {
  const bool has_nil = is_nil(left.type) || is_nil(right.type);
  if (!has_nil && !types_.assignable(left.type, right.type) && !types_.assignable(right.type, left.type)) {
    error(at, "mismatched-types", "mismatched types {} and {}", {left.type, right.type});
    return false;
  }
  for (const Expr* operand : {&left, &right}) {
    if (op != Operator::equal && op != Operator::not_equal) {
      if (types_.all_are(operand->type, trait::ordered)) continue;
    } else if (has_nil ? left.type != right.type : types_.comparable(operand->type)) {
      continue;
    }
    const bool only_to_nil = !has_nil && op <= Operator::not_equal && types_.has_nil(operand->type);
    error(at, "incomparable", "operator {} not defined on {}{}",
          {syntax::spelling(op), *operand, only_to_nil ? ", which can only be compared to nil" : ""});
    return false;
  }
  return true;
}

void Analyzer::apply_shift(syntax::Binary& shift) {
  Expr& left = *shift.left;
  Expr& count = *shift.right;
  const bool is_untyped_whole = is_constant(left) && is_untyped(left.type) && left.constant->is_integer();
  if (!is_untyped_whole && !types_.all_are(left.type, trait::integer)) {
    error(left, "invalid-shift", "shifted operand {} must be integer", {left});
    return;
  }
  if (!check_shift_count(count)) return;
  if (!is_constant(left) || !is_constant(count)) {
    // An untyped left operand takes the type that the whole shift is given: see settle.
    set(shift, Mode::value, left.type);
    return;
  }
  const std::optional<int64_t> bits = count.constant->to_int64();
  if (!bits || *bits > max_constant_shift) {
    error(count, "invalid-shift", "invalid shift count {}", {count});
    return;
  }
  set_folded(shift, types_.is(left.type, trait::integer) ? left.type : basic(Kind::untyped_int),
             left.constant->shifted(shift.op == Operator::shift_left ? *bits : -*bits));
}

bool Analyzer::check_shift_count(Expr& count) {
  if (is_constant(count) && count.constant->is_integer() && count.constant->is_negative()) {
    return reject(count, "invalid-shift", "negative shift count {}", {count});
  }
  if (!convert_untyped(count, basic(Kind::uint_))) return false;
  if (!types_.all_are(count.type, trait::integer)) {
    return reject(count, "invalid-shift", "shift count {} must be integer", {count});
  }
  return types_.all_are(count.type, trait::unsigned_integer) ||
         require_version(count, 13, "signed shift count");
}

// The result of a constant operation, which must suit its type and the limits on constants.
void Analyzer::set_folded(Expr& expr, const Type* type, Constant value) {
  if (value.is_string() && value.string_length() > Constant::max_string_length) {
    error(expr.position, "limit", "constant string is longer than {} bytes", {Constant::max_string_length});
  } else if (is_untyped(type) && has_trait(type, trait::integer) &&
             value.bit_length() > Constant::max_integer_bits) {
    error(expr.position, "limit", "constant overflow: an integer may have {} bits",
          {Constant::max_integer_bits});
  } else if (value.exceeds_exponent_limit()) {
    error(expr.position, "limit", "constant overflow: a binary exponent may have 31 bits");
  } else {
    set_constant(expr, type, std::move(value));
    if (is_untyped(type)) return;
    if (const Fit fit = fit_constant(*expr.constant, types_.underlying(type)); fit != Fit::fits) {
      report_misfit(expr, fit, type);
    } else {
      round_constant(expr);
    }
  }
}

}  // namespace vole::types
