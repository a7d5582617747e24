// Giving untyped operands a type, assigning values, and explicit conversions.
#include <llvm/Support/ConvertUTF.h>

#include <array>

#include "types/analyzer.h"

namespace vole::types {
namespace {

int float_bits(const Type* basic_type) {
  return basic(basic_type->kind)->size * (has_trait(basic_type, trait::complex) ? 4 : 8);
}

std::string string_of_code_point(const Constant& value) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  if (!value.fits(21, false) || !llvm::ConvertCodePointToUTF8(value.as_bits(), end)) return "\uFFFD";
  return {bytes.data(), end};
}

}  // namespace

// Specification: "Representability".
Analyzer::Fit Analyzer::fit_constant(const Constant& value, const Type* basic_type) {
  if (value.is_bool()) return has_trait(basic_type, trait::boolean) ? Fit::fits : Fit::wrong_kind;
  if (value.is_string()) return has_trait(basic_type, trait::string) ? Fit::fits : Fit::wrong_kind;
  if (!has_trait(basic_type, trait::numeric)) return Fit::wrong_kind;
  if (!has_trait(basic_type, trait::complex) && !value.is_real()) return Fit::truncated;
  if (!has_trait(basic_type, trait::integer))
    return value.rounded(float_bits(basic_type)) ? Fit::fits : Fit::overflows;
  if (!value.is_integer()) return value.rounded(64) ? Fit::truncated : Fit::overflows;
  const bool is_signed = has_trait(basic_type, trait::signed_integer);
  return value.fits(8 * basic(basic_type->kind)->size, is_signed) ? Fit::fits : Fit::overflows;
}

Analyzer::Fit Analyzer::fit_untyped(const Expr& expr, const Type* target) {
  if (is_nil(expr.type)) return is_nil(target) || types_.has_nil(target) ? Fit::fits : Fit::wrong_kind;
  const Type* structure = types_.underlying(target);
  if (is_type_parameter(structure)) {
    Fit fit = Fit::wrong_kind;
    types_.every_type(target, [&](const Type* each) { return (fit = fit_untyped(expr, each)) == Fit::fits; });
    return fit;
  }
  if (const Interface* interface = structure->as<Interface>()) {
    return types_.type_set(*interface).methods.empty() ? fit_untyped(expr, default_type(expr.type))
                                                       : Fit::wrong_kind;
  }
  if (is_constant(expr)) return fit_constant(*expr.constant, structure);
  const Traits family = has_trait(expr.type, trait::boolean) ? trait::boolean : trait::numeric;
  return has_trait(structure, family) ? Fit::fits : Fit::wrong_kind;
}

void Analyzer::report_misfit(Expr& expr, Fit fit, const Type* target) {
  if (fit == Fit::wrong_kind) {
    reject(expr, "invalid-conversion", "cannot convert {} to type {}", {expr, target});
    return;
  }
  if (types_.is_interface(target)) target = default_type(expr.type);
  if (fit == Fit::overflows) {
    reject(expr, "const-overflow", "constant {} overflows {}", {expr.constant->to_string(), target});
  } else {
    reject(expr, "const-truncated", "constant {} would be truncated to {}",
           {expr.constant->to_string(), target});
  }
}

// A typed constant has only the precision of its type.
void Analyzer::round_constant(Expr& expr) {
  const Type* structure = types_.underlying(expr.type);
  if (!has_trait(structure, trait::floating | trait::complex)) return;
  if (std::optional<Constant> rounded = expr.constant->rounded(float_bits(structure))) {
    expr.constant = &constants_.emplace_back(std::move(*rounded));
  }
}

// The operands of an untyped expression that is not constant have waited for this type too.
bool Analyzer::settle(Expr& expr, const Type* target) {
  if (!is_untyped(expr.type) || is_nil(expr.type)) return true;
  bool valid = true;
  if (auto* paren = expr.as<syntax::Paren>()) {
    valid = convert_untyped(*paren->inner, target);
  } else if (is_constant(expr)) {
    // Its operands are never evaluated.
  } else if (auto* unary = expr.as<syntax::Unary>()) {
    valid = convert_untyped(*unary->operand, target);
  } else if (auto* binary = expr.as<syntax::Binary>(); binary && !is_comparison(binary->op)) {
    const bool is_shift = binary->op == Operator::shift_left || binary->op == Operator::shift_right;
    if (is_shift && !types_.all_are(target, trait::integer)) {
      return reject(expr, "invalid-shift", "shifted operand {} (type {}) must be integer",
                    {Quoted{*binary->left}, target});
    }
    valid = convert_untyped(*binary->left, target) && convert_untyped(*binary->right, target);
  }
  if (!valid) {
    invalidate(expr);
    return false;
  }
  expr.type = target;
  if (is_constant(expr)) round_constant(expr);
  return true;
}

// Does nothing to a typed expression.
bool Analyzer::convert_untyped(Expr& expr, const Type* target) {
  if (!is_untyped(expr.type)) return is_valid(expr);
  if (const Fit fit = fit_untyped(expr, target); fit != Fit::fits) {
    report_misfit(expr, fit, target);
    return false;
  }
  return settle(expr, types_.is_interface(target) ? default_type(expr.type) : target);
}

bool Analyzer::give_default_type(Expr& expr, std::string_view use) {
  if (is_nil(expr.type)) return reject(expr, "untyped-nil", "use of untyped nil in {}", {use});
  return require_instantiated(expr) && convert_untyped(expr, default_type(expr.type));
}

// Specification: "Assignability". The value has been checked.
bool Analyzer::assign(Expr& value, const Type* target, std::string_view use) {
  if (!is_valid(value) || is_invalid(types_.underlying(target))) return false;
  if (is_generic_function(value) && !infer_function_value(value, target)) return false;
  std::string why;
  if (is_untyped(value.type)) {
    if (fit_untyped(value, target) != Fit::wrong_kind) return convert_untyped(value, target);
    if (types_.is_interface(target)) types_.implements(default_type(value.type), target, &why);
  } else if (types_.assignable(value.type, target, &why)) {
    return true;
  }
  return reject(value, "not-assignable", "cannot use {} as {} value in {}{}",
                {value, target, use, because(why)});
}

void Analyzer::check_conversion(syntax::Call& call) {
  const Type* target = call.callee->type;
  if (call.arguments.size() != 1) {
    error(call.arguments.empty() ? At(call.closing) : At(*call.arguments[1]), "argument-count",
          "{} in conversion to {}",
          {call.arguments.empty() ? "missing argument" : "too many arguments", target});
    check_for_errors(call.arguments);
    return;
  }
  Expr& operand = *call.arguments[0];
  if (!check_value(operand) || is_invalid(types_.underlying(target))) return;
  require_value_type(*call.callee);
  if (call.has_dots) {
    error(operand, "misplaced-dots", "invalid use of ... in conversion to {}", {target});
  } else if (is_constant(operand) && types_.is(target, trait::constant)) {
    convert_constant(call, operand, target);
  } else if (convert_value(operand, target)) {
    set(call, Mode::value, target);
  }
}

void Analyzer::convert_constant(syntax::Call& call, Expr& operand, const Type* target) {
  if (types_.is(target, trait::string) && types_.is(operand.type, trait::integer)) {
    set_constant(call, target, Constant::string(string_of_code_point(*operand.constant)));
  } else if (const Fit fit = fit_constant(*operand.constant, types_.underlying(target)); fit != Fit::fits) {
    report_misfit(operand, fit, target);
  } else {
    set_folded(call, target, *operand.constant);
    settle(operand, target);
  }
}

bool Analyzer::convert_value(Expr& operand, const Type* target) {
  std::string why;
  bool possible = false;
  if (is_untyped(operand.type) && fit_untyped(operand, target) == Fit::fits)
    return convert_untyped(operand, target);
  if (is_constant(operand) && is_type_parameter(target)) {
    possible = types_.every_type(target, [&](const Type* each) {
      if (types_.is(each, trait::string) && types_.is(operand.type, trait::integer)) return true;
      if (!types_.is(each, trait::constant)) return types_.convertible(default_type(operand.type), each);
      return fit_constant(*operand.constant, types_.underlying(each)) == Fit::fits;
    });
  } else if (is_constant(operand) || !is_untyped(operand.type)) {
    possible = types_.convertible(default_type(operand.type), target, &why);
  }
  if (!possible)
    return reject(operand, "invalid-conversion", "cannot convert {} to type {}{}",
                  {operand, target, because(why)});

  if (const Type* structure = types_.underlying(target);
      types_.common<Slice>(operand.type) && array_behind(structure)) {
    const bool to_array = structure->kind == Kind::array;
    require_version(operand, to_array ? 20 : 17,
                    to_array ? "converting a slice to an array" : "converting a slice to a pointer");
  }
  return convert_untyped(operand, default_type(operand.type));
}

}  // namespace vole::types
