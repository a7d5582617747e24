// What kind of operand an expression is; names, literals, selectors and assertions.
#include <llvm/ADT/StringRef.h>

#include "syntax/literals.h"
#include "types/analyzer.h"

namespace vole::types {
namespace {

// Counted across declarations that need each other. It keeps the checker and later stages on their stacks.
constexpr int max_depth = 25'000;

Kind untyped_kind(syntax::LiteralKind literal) {
  switch (literal) {
    case syntax::LiteralKind::integer: return Kind::untyped_int;
    case syntax::LiteralKind::floating: return Kind::untyped_float;
    case syntax::LiteralKind::imaginary: return Kind::untyped_complex;
    case syntax::LiteralKind::rune: return Kind::untyped_rune;
    case syntax::LiteralKind::string: break;
  }
  return Kind::untyped_string;
}

bool needs_go_1_13(const syntax::BasicLit& number) {
  const llvm::StringRef text = number.text;
  return text.contains('_') || text.starts_with_insensitive("0b") || text.starts_with_insensitive("0o") ||
         (text.starts_with_insensitive("0x") && number.literal != syntax::LiteralKind::integer);
}

void copy_result(Expr& to, const Expr& from) {
  to.mode = from.mode;
  to.type = from.type;
  to.constant = from.constant;
}

}  // namespace

bool Analyzer::may_nest(const Expr& expr) {
  if (depth_ < max_depth) return true;
  error(expr.position, "limit",
        "expressions and the declarations that they need are more than {} levels deep", {max_depth});
  return false;
}

void Analyzer::check_any(Expr& expr) {
  invalidate(expr);
  if (!may_nest(expr)) return;
  ++depth_;
  evaluate(expr);
  --depth_;
  // A value whose type has an error is of no use to anything.
  if (expr.mode > Mode::type && is_invalid(types_.underlying(expr.type))) invalidate(expr);
}

void Analyzer::evaluate(Expr& expr) {
  using enum syntax::Kind;
  switch (expr.kind) {
    case name:
      if (Object* object = find_object(expr.to<Name>())) use_object(expr.to<Name>(), *object);
      break;
    case basic_lit: check_literal(expr.to<syntax::BasicLit>()); break;
    case composite_lit: check_composite_literal(expr.to<syntax::CompositeLit>(), nullptr); break;
    case func_lit: check_function_literal(expr.to<syntax::FuncLit>()); break;
    case paren:
      check_any(*expr.to<syntax::Paren>().inner);
      copy_result(expr, *expr.to<syntax::Paren>().inner);
      break;
    case selector: check_selector(expr.to<syntax::Selector>()); break;
    case index: check_index_expression(expr.to<syntax::Index>()); break;
    case slice: check_slice_expression(expr.to<syntax::Slice>()); break;
    case type_assert: check_type_assertion(expr.to<syntax::TypeAssert>()); break;
    case call: check_call(expr.to<syntax::Call>()); break;
    case unary: check_unary(expr.to<syntax::Unary>()); break;
    case binary:
      check_value(*expr.to<syntax::Binary>().left);
      check_value(*expr.to<syntax::Binary>().right);
      apply_binary(expr.to<syntax::Binary>());
      break;
    case key_value: error(expr, "composite-literal", "unexpected key"); break;
    default: check_possibly_generic_type(expr);
  }
}

bool Analyzer::check_value(Expr& expr) {
  check_any(expr);
  return require_value(expr) && require_instantiated(expr);
}

bool Analyzer::check_value_or_type(Expr& expr) {
  check_any(expr);
  return (expr.mode == Mode::type || require_value(expr)) && require_instantiated(expr);
}

bool Analyzer::require_value(Expr& expr) {
  switch (expr.mode) {
    case Mode::invalid: return false;
    case Mode::no_value: return reject(expr, "not-a-value", "{} used as value", {expr});
    case Mode::builtin: return reject(expr, "not-a-value", "{} must be called", {expr});
    case Mode::type: return reject(expr, "not-a-value", "{} is not an expression", {expr});
    default:
      return expr.type->kind != Kind::tuple ||
             reject(expr, "multiple-values", "multiple-value {} in single-value context", {expr});
  }
}

bool Analyzer::require_instantiated(Expr& expr) {
  if (is_generic_function(expr)) return infer_function_value(expr, nullptr);
  if (!parameters_of_generic_type(expr)) return is_valid(expr);
  return reject(expr, "not-instantiated", "cannot use generic type {} without instantiation", {Quoted{expr}});
}

Exprs Analyzer::check_values(const Exprs& list) {
  for (Expr* expr : list) {
    check_any(*expr);
    if (list.size() > 1 || expr->mode != Mode::value || expr->type->kind != Kind::tuple) require_value(*expr);
  }
  if (list.size() != 1 || list[0]->type->kind != Kind::tuple) return list;
  Exprs results;
  for (const Type* type : list[0]->type->as<Tuple>()->elements) results.push_back(new_value(*list[0], type));
  return results;
}

Expr* Analyzer::new_value(const Expr& source, const Type* type) {
  Expr* value = arena_.make<syntax::BadExpr>();
  value->position = syntax::start_of(source);
  set(*value, Mode::value, type);
  return value;
}

void Analyzer::check_for_errors(const Exprs& list) {
  for (Expr* expr : list) {
    if (!expr || is_blank(*expr)) continue;
    if (auto* pair = expr->as<syntax::KeyValue>()) {
      // The key may be the name of a field.
      const Name* key = pair->key->as<Name>();
      if (Object* object = key ? here_.scope->find(key->text) : nullptr) object->used = true;
      check_for_errors({key ? nullptr : pair->key, pair->value});
    } else if (auto* literal = expr->as<syntax::CompositeLit>(); literal && !literal->literal_type) {
      check_for_errors(literal->elements);
    } else {
      check_any(*expr);
    }
  }
}

Object* Analyzer::find_object(Name& name) {
  if (name.text == "_") {
    error(name, "blank", "cannot use _ as value or type");
    return nullptr;
  }
  name.object = here_.scope->find(name.text);
  if (!name.object) {
    if (!here_.file->lacks_names) error(name, "undefined", "undefined: {}", {name.text});
  } else if (!name.object->package) {
    if (name.text == "any" || name.text == "comparable") require_version(name, 18, name.text);
  } else if (name.object->package != &package()) {
    for (Object* import : here_.file->imports) {
      import->used |= import->name == "." && import->imported == name.object->package;
    }
  }
  return name.object;
}

void Analyzer::use_object(Name& name, Object& object) {
  name.object = &object;
  object.used |= object.kind != ObjectKind::package_name;
  resolve(object);
  note_reference(object);
  switch (object.kind) {
    case ObjectKind::constant:
      if (&object == universe_.iota && !here_.iota) {
        reject(name, "misplaced-iota", "cannot use iota outside constant declaration");
        break;
      }
      set(name, Mode::constant, object.type);
      name.constant = &object == universe_.iota ? here_.iota : object.constant;
      break;
    case ObjectKind::type_name: set(name, Mode::type, object.type); break;
    case ObjectKind::variable: set(name, Mode::variable, object.type); break;
    case ObjectKind::builtin: set(name, Mode::builtin, object.type); break;
    case ObjectKind::function:
    case ObjectKind::nil: set(name, Mode::value, object.type); break;
    case ObjectKind::package_name:
      reject(name, "not-a-value", "use of package {} without selector", {name.text});
      break;
  }
}

void Analyzer::note_reference(Object& object) {
  if (object.package_level && object.package == &package() && here_.declaration &&
      (object.kind == ObjectKind::variable || object.kind == ObjectKind::function)) {
    here_.declaration->references.push_back(&object);
  }
}

void Analyzer::check_literal(syntax::BasicLit& literal) {
  if (literal.malformed) return;
  const Type* type = basic(untyped_kind(literal.literal));
  if (literal.literal == syntax::LiteralKind::string) {
    set_constant(literal, type, Constant::string(syntax::string_value(literal.text)));
  } else if (literal.literal == syntax::LiteralKind::rune) {
    set_constant(literal, type, Constant::integer(syntax::rune_value(literal.text)));
  } else if (std::optional<Constant> number = Constant::parse_number(literal.text)) {
    if (language_version() < 13 && needs_go_1_13(literal))
      require_version(literal, 13, "this form of number");
    set_folded(literal, type, std::move(*number));
  } else {
    error(literal, "limit", "excessively large constant", {},
          "a number may have 10,000 characters, and a binary exponent of 31 bits");
  }
}

void Analyzer::check_function_literal(syntax::FuncLit& literal) {
  Scope names;
  const Signature* signature = check_signature(*literal.signature, names);
  set(literal, Mode::value, signature);
  const auto check = [this, &literal, signature] {
    const Temporarily calls(here_.saw_call, false);
    const Block block(*this);
    check_function(*signature, *literal.signature, *literal.body);
  };
  // At package level the body may mention the very variable whose type is being worked out.
  if (here_.function) {
    check();
  } else {
    later(check);
  }
}

// Whether the selector has the form package.Name, which is then checked.
bool Analyzer::check_qualified_name(syntax::Selector& selector) {
  Name* qualifier = selector.operand->as<Name>();
  Object* import = qualifier ? here_.scope->find(qualifier->text) : nullptr;
  if (!import || import->kind != ObjectKind::package_name) return false;
  qualifier->object = import;
  import->used = true;
  if (!import->imported) return true;

  Name& name = *selector.name;
  const Scope& members = static_cast<PackageScope*>(import->imported)->scope;
  const bool is_c = import->imported == &package();
  Object* object =
      is_c ? members.find_here(std::string(c_prefix) + std::string(name.text)) : members.find_here(name.text);
  if (!object) {
    // If even C.int is missing, cgo has reported why.
    if (is_c && !members.find_here(std::string(c_prefix) + "int") && diagnostics_.has_errors()) return true;
    error(name, "undefined", "undefined: {}", {Quoted{selector}},
          is_c ? "declare it, or include its header, in the comment right above import \"C\"; a macro with "
                 "parameters needs a C function around it"
               : "");
  } else if (!is_c && !syntax::is_exported(name.text)) {
    error(name, "unexported", "name {} not exported by package {}", {name.text, import->imported->name});
  } else {
    use_object(name, *object);
    copy_result(selector, name);
  }
  return true;
}

void Analyzer::check_selector(syntax::Selector& selector) {
  if (check_qualified_name(selector) || !check_value_or_type(*selector.operand)) return;
  const Expr& operand = *selector.operand;
  Name& name = *selector.name;
  Member member = types_.find_member(operand.type, name.text, &package());
  const bool is_method = member.found == Member::Found::method;
  if (!is_method && (member.found != Member::Found::field || operand.mode == Mode::type)) {
    report_missing_member(selector, member);
    return;
  }
  if (is_invalid(member.type)) return;
  if (member.needs_pointer && operand.mode == Mode::type) {
    error(name, "pointer-method", "invalid method expression {} (needs pointer receiver (*{}).{})",
          {Quoted{selector}, operand.type, name.text});
    return;
  }
  if (member.needs_pointer && operand.mode != Mode::variable) {
    error(name, "pointer-method", "cannot call pointer method {} on {}", {name.text, operand.type});
    return;
  }
  name.object = member.method;
  if (member.method) note_reference(*member.method);

  SelectionKind kind = is_method ? SelectionKind::method_value : SelectionKind::field;
  if (operand.mode == Mode::type) {
    kind = SelectionKind::method_expression;
    require_value_type(operand);
    auto* function = arena_.make<Signature>(*member.type->as<Signature>());
    function->parameters.insert(function->parameters.begin(), operand.type);
    member.type = function;
  }
  const bool is_variable = !is_method && (operand.mode == Mode::variable || member.through_pointer);
  set(selector, is_variable ? Mode::variable : Mode::value, member.type);
  selector.selection = arena_.make<Selection>(Selection{kind, std::move(member.path)});
}

void Analyzer::report_missing_member(const syntax::Selector& selector, const Member& member) {
  const Name& name = *selector.name;
  const Type* type = selector.operand->type;
  const Pointer* pointer = type->as<Pointer>();
  if (member.found == Member::Found::ambiguous) {
    error(name, "ambiguous-selector", "ambiguous selector {}", {Quoted{selector}});
  } else if (pointer && (types_.is_interface(pointer->element) || is_type_parameter(pointer->element))) {
    const char* what = is_type_parameter(pointer->element) ? "type parameter" : "interface";
    error(name, "no-member", "{} undefined (type {} is pointer to {}, not {})",
          {Quoted{selector}, type, what, what});
  } else if (!member.met_invalid) {
    const Named* named = (pointer ? pointer->element : type)->as<Named>();
    const bool is_hidden = named && member.found == Member::Found::nothing &&
                           types_.find_member(type, name.text, named->name->package).type;
    const char* fault = selector.operand->mode == Mode::type ? "has no method" : "has no field or method";
    error(name, is_hidden ? "unexported" : "no-member", "{} undefined (type {} {} {})",
          {Quoted{selector}, type, is_hidden ? "does not export" : fault, name.text});
  }
}

void Analyzer::check_type_assertion(syntax::TypeAssert& assertion) {
  Expr& operand = *assertion.operand;
  const bool has_interface = check_value(operand) && require_interface(operand);
  if (!assertion.asserted) return;
  const Type* type = check_value_type(*assertion.asserted);
  if (!has_interface) return;
  if (std::string why; !can_hold(operand.type, type, &why)) {
    error(assertion, "impossible-assertion", "impossible type assertion: {} does not implement {}{}",
          {type, operand.type, because(why)});
  }
  set(assertion, Mode::value, type);
}

bool Analyzer::require_interface(Expr& operand) {
  return types_.is_interface(operand.type) ||
         reject(operand, "not-an-interface", "{} is not an interface", {operand});
}

bool Analyzer::can_hold(const Type* interface, const Type* type, std::string* why) {
  return types_.is_interface(type) || is_type_parameter(type) || types_.implements(type, interface, why);
}

}  // namespace vole::types
