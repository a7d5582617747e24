// Specification: "Built-in functions".
#include <limits>

#include "types/analyzer.h"

namespace vole::types {
namespace {

struct Form {
  size_t least = 1;  // Arguments.
  size_t most = 1;
  int since = 0;  // The language version.
};

Form form_of(Builtin builtin) {
  constexpr size_t any = std::numeric_limits<size_t>::max();
  using enum Builtin;
  switch (builtin) {
    case append:
    case make: return {1, any};
    case clear: return {1, 1, 21};
    case complex:
    case copy:
    case delete_: return {2, 2};
    case max:
    case min: return {1, any, 21};
    case print:
    case println: return {0, any};
    case recover: return {0, 0};
    case add:
    case slice: return {2, 2, 17};
    case string: return {2, 2, 20};
    case slice_data:
    case string_data: return {1, 1, 20};
    default: return {};
  }
}

const Object* called_object(const syntax::Call& call) {
  const Expr* callee = syntax::unparen(call.callee);
  if (const auto* qualified = callee->as<syntax::Selector>()) callee = qualified->name;
  return callee->to<Name>().object;
}

}  // namespace

Builtin builtin_of(const syntax::Call& call) {
  return call.callee->mode == Mode::builtin ? called_object(call)->builtin : Builtin::none;
}

void Analyzer::check_builtin_call(syntax::Call& call) {
  const Builtin builtin = builtin_of(call);
  const std::string_view name = called_object(call)->name;
  const Form form = form_of(builtin);
  if (call.has_dots && builtin != Builtin::append) {
    error(call.closing, "misplaced-dots", "invalid use of ... with built-in {}", {name});
    check_for_errors(call.arguments);
    return;
  }
  require_version(call, form.since, name);

  const Temporarily own_calls(here_.saw_call, false);
  const bool takes_values =
      builtin != Builtin::make && builtin != Builtin::new_ && builtin != Builtin::offsetof_;
  const Exprs arguments = takes_values ? check_values(call.arguments) : call.arguments;
  for (Expr* argument : arguments) {
    if (takes_values && !require_instantiated(*argument)) return;
  }
  if (arguments.size() < form.least || arguments.size() > form.most) {
    const bool too_few = arguments.size() < form.least;
    error(too_few ? At(call.closing) : At(call), "argument-count", "{} arguments for {}: have {}, want {}",
          {too_few ? "not enough" : "too many", name, arguments.size(), form.least});
    if (!takes_values) check_for_errors(arguments);
    return;
  }
  check_builtin(call, arguments);
}

void Analyzer::check_builtin(syntax::Call& call, const Exprs& arguments) {
  using enum Builtin;
  switch (builtin_of(call)) {
    case append: check_append(call, arguments); return;
    case cap:
    case len: check_length(call, *arguments[0]); return;
    case complex: check_complex(call, *arguments[0], *arguments[1]); return;
    case copy: check_copy(call, *arguments[0], *arguments[1]); return;
    case imag:
    case real: check_complex_part(call, *arguments[0]); return;
    case make: check_make(call); return;
    case max:
    case min: check_extremum(call, arguments); return;
    case new_: check_new(call); return;
    case recover: set(call, Mode::value, universe_.any); return;
    case clear:
      if (!types_.every_underlying(arguments[0]->type,
                                   [](const Type* each) { return each->as<Map>() || each->as<Slice>(); })) {
        error(*arguments[0], "builtin-argument", "cannot clear {}: it must be a map or slice",
              {*arguments[0]});
      }
      break;
    case close:
      if (!types_.every_underlying(arguments[0]->type, [](const Type* each) {
            return each->as<Chan>() && each->as<Chan>()->direction != syntax::ChanDirection::receive;
          })) {
        error(*arguments[0], "invalid-channel", "cannot close {}: it must be a channel that can send",
              {*arguments[0]});
      }
      break;
    case delete_: check_delete(*arguments[0], *arguments[1]); break;
    case panic: assign(*arguments[0], universe_.any, "argument to panic"); break;
    case print:
    case println:
      for (Expr* argument : arguments) check_printed(*argument);
      break;
    default: check_unsafe_call(call, arguments); return;
  }
  set(call, Mode::no_value, &no_results_);
}

void Analyzer::check_printed(Expr& argument) {
  if (!give_default_type(argument, "argument to print")) return;
  const Kind kind = types_.underlying(argument.type)->kind;
  if (kind == Kind::struct_ || kind == Kind::array)
    error(argument, "builtin-argument", "cannot print {}", {argument});
}

bool Analyzer::is_bytes_or_string(const Type* type) {
  return types_.every_underlying(type, [&](const Type* each) {
    return has_trait(each, trait::string) || types_.is_slice_of(each, Kind::uint8);
  });
}

void Analyzer::check_append(syntax::Call& call, const Exprs& arguments) {
  const Expr& first = *arguments[0];
  const Type* element = slice_element(first.type);
  if (!element) {
    error(first, "builtin-argument", "cannot append to {}: it is not a slice", {first});
    return;
  }
  set(call, Mode::value, first.type);
  if (!call.has_dots) {
    for (Expr* value : std::span(arguments).subspan(1)) assign(*value, element, "argument to append");
  } else if (arguments.size() != 2 || call.arguments.size() != 2) {
    error(call, "argument-count", "append with ... takes a slice and one more argument");
  } else if (element->kind == Kind::uint8 && is_bytes_or_string(arguments[1]->type) &&
             !types_.common<Slice>(arguments[1]->type)) {
    give_default_type(*arguments[1], "argument to append");
  } else {
    assign(*arguments[1], types_.slice_of(element), "argument to append");
  }
}

const Type* Analyzer::slice_element(const Type* type) {
  const Slice* slice = types_.common<Slice>(type);
  return slice ? slice->element : nullptr;
}

void Analyzer::check_length(syntax::Call& call, Expr& operand) {
  const bool is_len = builtin_of(call) == Builtin::len;
  const bool has_one = types_.every_underlying(operand.type, [&](const Type* each) {
    if (has_trait(each, trait::string) || each->kind == Kind::map) return is_len;
    return each->kind == Kind::slice || each->kind == Kind::chan || array_behind(each);
  });
  if (!has_one) {
    const Pointer* pointer = operand.type->as<Pointer>();
    if (pointer && is_invalid(types_.underlying(pointer->element))) return;
    error(operand, "builtin-argument", "invalid argument {} for {}", {operand, is_len ? "len" : "cap"});
    return;
  }
  const Type* result = basic(Kind::int_);
  const Array* array = array_behind(types_.underlying(operand.type));
  if (is_constant(operand)) {
    set_constant(call, result, Constant::integer(static_cast<int64_t>(operand.constant->string_length())));
  } else if (array && !here_.saw_call) {
    set_constant(call, result, Constant::integer(array->length));
  } else {
    set(call, Mode::value, result);
  }
}

void Analyzer::check_complex(syntax::Call& call, Expr& real, Expr& imaginary) {
  const bool are_constant = is_constant(real) && is_constant(imaginary);
  if (is_untyped(real.type) && is_untyped(imaginary.type)) {
    if (are_constant && real.constant->is_real() && imaginary.constant->is_real()) {
      set_folded(call, basic(Kind::untyped_complex), Constant::complex(*real.constant, *imaginary.constant));
      return;
    }
    if (!convert_untyped(real, basic(Kind::float64))) return;
  }
  if (!match_operands(real, real, imaginary)) return;
  if (!types_.identical(real.type, imaginary.type)) {
    error(real, "mismatched-types", "mismatched types {} and {}", {real.type, imaginary.type});
    return;
  }
  if (!types_.is(real.type, trait::floating)) {
    error(real, "builtin-argument", "arguments of complex have type {}, expected floating-point",
          {real.type});
    return;
  }
  const Type* result =
      basic(types_.underlying(real.type)->kind == Kind::float32 ? Kind::complex64 : Kind::complex128);
  set(call, Mode::value, result);
  if (are_constant) set_folded(call, result, Constant::complex(*real.constant, *imaginary.constant));
}

void Analyzer::check_complex_part(syntax::Call& call, Expr& operand) {
  const Type* result = basic(Kind::untyped_float);
  if (!is_constant(operand) || !is_untyped(operand.type) || !operand.constant->is_number()) {
    if (!convert_untyped(operand, basic(Kind::complex128))) return;
    if (!types_.is(operand.type, trait::complex)) {
      error(operand, "builtin-argument", "argument has type {}, expected complex type", {operand.type});
      return;
    }
    result = basic(types_.underlying(operand.type)->kind == Kind::complex64 ? Kind::float32 : Kind::float64);
  }
  set(call, Mode::value, result);
  if (!is_constant(operand)) return;
  set_folded(call, result,
             builtin_of(call) == Builtin::real ? operand.constant->real() : operand.constant->imaginary());
}

void Analyzer::check_copy(syntax::Call& call, Expr& destination, Expr& source) {
  set(call, Mode::value, basic(Kind::int_));
  const Type* to = slice_element(destination.type);
  const Type* from = slice_element(source.type);
  if (!from && is_bytes_or_string(source.type) && give_default_type(source, "argument to copy"))
    from = basic(Kind::uint8);
  if (!to || !from) {
    error(to ? source : destination, "builtin-argument", "copy expects slice arguments; found {} and {}",
          {destination, source});
  } else if (!types_.identical(to, from)) {
    error(destination, "builtin-argument", "arguments to copy have different element types {} and {}",
          {to, from});
  }
}

void Analyzer::check_delete(Expr& map, Expr& key) {
  const Type* key_type = nullptr;
  const bool is_map = types_.every_underlying(map.type, [&](const Type* each) {
    if (each->kind != Kind::map) return false;
    if (!key_type) key_type = each->as<Map>()->key;
    return types_.identical(key_type, each->as<Map>()->key);
  });
  if (is_map) {
    assign(key, key_type, "argument to delete");
  } else {
    error(map, "builtin-argument", "cannot delete from {}: it is not a map with one key type", {map});
  }
}

void Analyzer::check_make(syntax::Call& call) {
  const Type* type = check_value_type(*call.arguments[0]);
  std::vector<std::optional<int64_t>> sizes;
  for (Expr* size : std::span(call.arguments).subspan(1)) sizes.push_back(check_index(*size, std::nullopt));

  const size_t least = types_.common<Slice>(type) ? 1 : 0;
  if (least == 0 && !types_.common<Map>(type) && !types_.common<Chan>(type)) {
    error(*call.arguments[0], "builtin-argument", "cannot make {}: type must be slice, map, or channel",
          {type});
    return;
  }
  if (sizes.size() < least || sizes.size() > least + 1) {
    error(call, "argument-count", "make of {} expects {} or {} arguments; found {}",
          {type, least + 1, least + 2, call.arguments.size()});
    return;
  }
  if (sizes.size() == 2 && sizes[1] && sizes[0] > sizes[1]) {
    error(*call.arguments[1], "builtin-argument", "length and capacity swapped");
  }
  set(call, Mode::value, type);
}

void Analyzer::check_new(syntax::Call& call) {
  Expr& argument = *call.arguments[0];
  if (!check_value_or_type(argument)) return;
  if (argument.mode == Mode::type) {
    require_value_type(argument);
  } else if (!give_default_type(argument, "argument to new") ||
             !require_version(argument, 26, "new of a value")) {
    return;
  }
  set(call, Mode::value, types_.pointer_to(argument.type));
}

void Analyzer::check_extremum(syntax::Call& call, const Exprs& arguments) {
  // The first typed argument gives the type; without one, the widest untyped does.
  const Type* type = arguments[0]->type;
  for (const Expr* argument : arguments) {
    if (!types_.all_are(argument->type, trait::ordered)) {
      error(*argument, "builtin-argument", "{} cannot be ordered", {*argument});
      return;
    }
    if (!is_untyped(type)) continue;
    const Type* wider = is_untyped(argument->type) ? wider_untyped(type, argument->type) : argument->type;
    if (wider) type = wider;
  }
  const bool are_constant =
      std::ranges::all_of(arguments, [](const Expr* each) { return is_constant(*each); });
  if (!are_constant) type = default_type(type);

  const Operator better = builtin_of(call) == Builtin::min ? Operator::less : Operator::greater;
  const Constant* best = nullptr;
  for (Expr* argument : arguments) {
    if (!is_untyped(type) && !convert_untyped(*argument, type)) return;
    if (is_untyped(type) ? !wider_untyped(type, argument->type) : !types_.identical(type, argument->type)) {
      error(*argument, "mismatched-types", "mismatched types {} and {}", {type, argument->type});
      return;
    }
    if (!are_constant) continue;
    if (!best || (Constant::compare(*argument->constant, *best) < 0) == (better == Operator::less))
      best = argument->constant;
  }
  set(call, Mode::value, type);
  if (best) set_folded(call, type, *best);
}

}  // namespace vole::types
