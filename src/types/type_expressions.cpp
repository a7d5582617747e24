// Type names, instances and type literals.
#include <unordered_set>

#include "syntax/literals.h"
#include "types/analyzer.h"
#include "types/expansion.h"

namespace vole::types {
namespace {

// The name in T, p.T or (T).
const Name* name_in(const Expr& expr) {
  const Expr* inner = syntax::unparen(&expr);
  const auto* qualified = inner->as<syntax::Selector>();
  return qualified ? qualified->name : inner->as<Name>();
}

const Name* embedded_name(const Expr* type) {
  if (const auto* star = type->as<syntax::Unary>()) type = star->operand;
  if (const auto* index = type->as<syntax::Index>()) type = index->operand;
  return name_in(*type);
}

}  // namespace

const Type* Analyzer::check_type(Expr& expr) {
  check_possibly_generic_type(expr);
  require_instantiated(expr);
  return expr.type;
}

const Type* Analyzer::check_value_type(Expr& expr) {
  check_type(expr);
  require_value_type(expr);
  return expr.type;
}

const Type* Analyzer::check_possibly_generic_type(Expr& expr) {
  const Temporarily nested(depth_, depth_ + 1);
  set(expr, Mode::type, may_nest(expr) ? evaluate_type(expr) : invalid_type());
  return expr.type;
}

const Type* Analyzer::evaluate_type(Expr& expr) {
  using enum syntax::Kind;
  switch (expr.kind) {
    case name: {
      Object* object = find_object(expr.to<Name>());
      if (!object) return invalid_type();
      object->used = true;
      if (object->kind != ObjectKind::type_name) break;
      use_object(expr.to<Name>(), *object);
      return expr.type;
    }
    case selector:
      check_any(expr);
      if (expr.mode == Mode::type || !is_valid(expr)) return expr.type;
      break;
    case unary: {
      if (expr.to<syntax::Unary>().op != Operator::dereference) break;
      const Type* base = check_value_type(*expr.to<syntax::Unary>().operand);
      return is_invalid(base) ? base : types_.pointer_to(base);
    }
    case index:
      check_possibly_generic_type(*expr.to<syntax::Index>().operand);
      return instantiate_type(expr.to<syntax::Index>());
    case paren: return check_possibly_generic_type(*expr.to<syntax::Paren>().inner);
    case array_type: return check_array_type(expr.to<syntax::ArrayType>());
    case slice_type: return types_.slice_of(check_value_type(*expr.to<syntax::SliceType>().element));
    case map_type: return check_map_type(expr.to<syntax::MapType>());
    case chan_type: return check_chan_type(expr.to<syntax::ChanType>());
    case struct_type: return check_struct_type(expr.to<syntax::StructType>());
    case interface_type: return check_interface_type(expr.to<syntax::InterfaceType>());
    case func_type: {
      Scope names;
      return check_signature(expr.to<syntax::FuncType>(), names);
    }
    case dots_type: error(expr, "misplaced-dots", "invalid use of ..."); return invalid_type();
    case bad_expr: return invalid_type();
    default: check_for_errors({&expr});
  }
  error(expr, "not-a-type", "{} is not a type", {Quoted{expr}});
  return invalid_type();
}

void Analyzer::require_value_type(const Expr& expr) {
  const Named* named = expr.type->as<Named>();
  const Type* known = named ? named->origin->known_underlying : expr.type;
  if (known && known->kind != Kind::interface) return;
  later([this, at = At(expr), type = expr.type] {
    const Interface* interface = types_.underlying(type)->as<Interface>();
    if (!interface || types_.type_set(*interface).is_basic()) return;
    error(at, "misplaced-constraint", "cannot use type {} outside a type constraint: interface {}",
          {type, types_.type_set(*interface).restricted ? "contains type constraints"
                                                        : "is (or embeds) comparable"});
  });
}

const TypeParameters* Analyzer::parameters_of_generic_type(const Expr& expr) {
  const Name* name = expr.mode == Mode::type ? name_in(expr) : nullptr;
  if (!name) return nullptr;
  if (!name->object->alias_parameters.empty()) return &name->object->alias_parameters;
  const Named* named = expr.type->as<Named>();
  return named && !named->type_parameters.empty() ? &named->type_parameters : nullptr;
}

// The operand has been checked.
const Type* Analyzer::instantiate_type(syntax::Index& index) {
  const Expr& generic = *index.operand;
  const std::optional<Types> arguments = check_type_arguments(index.indices);
  if (!is_valid(generic)) return invalid_type();
  const TypeParameters* parameters = parameters_of_generic_type(generic);
  if (!parameters) {
    error(index, "not-generic", "{} is not a generic type", {generic.type});
    return invalid_type();
  }
  if (!arguments) return invalid_type();
  if (arguments->size() != parameters->size()) {
    error(index, "type-argument-count", "{} type arguments for type {}: have {}, want {}",
          {arguments->size() < parameters->size() ? "not enough" : "too many", Quoted{generic},
           arguments->size(), parameters->size()});
    return invalid_type();
  }
  require_version(index, 18, "type instantiation");
  for (const Type* argument : *arguments) require_writable(argument, index.position);
  verify_instance(index, *parameters, *arguments);
  const Named* origin = (*parameters)[0]->owner;
  return origin ? types_.instance_of(*origin, *arguments)
                : types_.substitute(generic.type, *parameters, *arguments);
}

std::optional<Types> Analyzer::check_type_arguments(const Exprs& arguments) {
  Types list;
  for (Expr* argument : arguments) list.push_back(check_value_type(*argument));
  if (std::ranges::any_of(list, is_invalid)) return std::nullopt;
  return list;
}

void Analyzer::verify_instance(const Expr& use, const TypeParameters& parameters, const Types& arguments) {
  note_instantiation(use, parameters, arguments);
  later([this, &use, &parameters, arguments] {
    const auto* index = syntax::unparen(&use)->as<syntax::Index>();
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Type* constraint = types_.substitute(types_.constraint_of(*parameters[i]), parameters, arguments);
      std::string why;
      if (types_.satisfies(arguments[i], constraint, language_version() < 20, &why)) continue;
      error(index && i < index->indices.size() ? *index->indices[i] : use, "unsatisfied-constraint",
            "{} does not satisfy {}{}", {arguments[i], constraint, because(why)});
      return;
    }
  });
}

const Type* Analyzer::check_array_type(syntax::ArrayType& array) {
  const Type* element = check_value_type(*array.element);
  if (!array.length) {
    error(array, "misplaced-dots", "invalid use of [...] array (outside a composite literal)");
    return invalid_type();
  }
  Expr& length = *array.length;
  if (!check_value(length)) return invalid_type();
  if (!is_constant(length)) {
    error(length, "array-length", "array length {} must be constant", {length});
  } else if (!length.constant->is_integer() ||
             !(is_untyped(length.type) || types_.is(length.type, trait::integer))) {
    error(length, "array-length", "array length {} must be integer", {length});
  } else if (length.constant->is_negative() || !length.constant->fits(32, true)) {
    error(length, "array-length", "invalid array length {}", {length});
  } else {
    return types_.array_of(element, static_cast<int64_t>(length.constant->as_bits()));
  }
  return invalid_type();
}

const Type* Analyzer::check_map_type(syntax::MapType& map) {
  auto* type = arena_.make<Map>();
  type->key = check_value_type(*map.key);
  type->element = check_value_type(*map.element);
  if (is_basic(type->key)) return type;
  later([this, &map, key = type->key] {
    if (types_.comparable(key)) return;
    error(*map.key, "map-key", "invalid map key type {}{}",
          {key, is_type_parameter(key) ? " (missing comparable constraint)" : ""});
  });
  return type;
}

const Type* Analyzer::check_chan_type(syntax::ChanType& chan) {
  auto* type = arena_.make<Chan>();
  type->element = check_value_type(*chan.element);
  type->direction = chan.direction;
  later([this, &chan, type] {
    constexpr int64_t largest_element = 0xFFFF;
    const std::optional<Layout> layout = types_.layout_of(type->element);
    if (!layout || layout->size <= largest_element) return;
    error(chan, "too-large", "channel element type {} is too large (64 KiB or more)", {type->element});
  });
  return type;
}

const Type* Analyzer::check_struct_type(syntax::StructType& written) {
  auto* structure = arena_.make<Struct>();
  structure->fields.reserve(written.fields.size());
  std::unordered_set<std::string_view> names;
  const Expr* previous = nullptr;
  for (const syntax::Field& field : written.fields) {
    if (std::exchange(previous, field.type) != field.type) check_value_type(*field.type);
    const Name* name = field.name ? field.name : embedded_name(field.type);
    if (!name) {
      error(*field.type, "embedded-field", "invalid embedded field type {}", {field.type->type});
      continue;
    }
    if (!field.name) check_embedded_field(*field.type);
    if (name->text != "_" && !names.insert(name->text).second) {
      error(*name, "redeclared", "field {} redeclared", {name->text});
      continue;
    }
    const bool has_tag =
        field.tag && !field.tag->malformed && field.tag->literal == syntax::LiteralKind::string;
    structure->fields.push_back({name->text, &package(), field.type->type, !field.name,
                                 has_tag ? syntax::string_value(field.tag->text) : "", name->position});
  }
  return structure;
}

void Analyzer::check_embedded_field(const Expr& written) {
  later([this, &written, type = written.type] {
    const Pointer* pointer = type->as<Pointer>();
    const Kind kind = types_.underlying(pointer ? pointer->element : type)->kind;
    const char* fault = nullptr;
    if (kind == Kind::pointer) fault = "a pointer";
    if (kind == Kind::unsafe_pointer) fault = "unsafe.Pointer";
    if (kind == Kind::interface && pointer) fault = "a pointer to an interface";
    if (kind == Kind::type_parameter) fault = "a (pointer to a) type parameter";
    if (fault) error(written, "embedded-field", "embedded field type cannot be {}", {fault});
  });
}

Signature* Analyzer::check_signature(syntax::FuncType& written, Scope& names) {
  auto* signature = arena_.make<Signature>();
  signature->parameters = check_parameters(written.parameters, names, &signature->variadic);
  signature->results = check_parameters(written.results, names, nullptr);
  set(written, Mode::type, signature);
  return signature;
}

Types Analyzer::check_parameters(const std::vector<syntax::Field>& fields, Scope& names, bool* variadic) {
  Types list;
  list.reserve(fields.size());
  const Expr* previous = nullptr;
  for (const syntax::Field& field : fields) {
    const bool is_new = std::exchange(previous, field.type) != field.type;
    if (auto* dots = field.type->as<syntax::DotsType>()) {
      set(*dots, Mode::type, types_.slice_of(check_value_type(*dots->element)));
      if (variadic && &field == &fields.back()) {
        *variadic = true;
      } else {
        error(*dots, "misplaced-dots", "can only use ... with final parameter in list");
      }
    } else if (is_new) {
      check_value_type(*field.type);
    }
    list.push_back(field.type->type);
    if (field.name) declare(names, *new_object(ObjectKind::variable, *field.name, list.back()));
  }
  return list;
}

}  // namespace vole::types
