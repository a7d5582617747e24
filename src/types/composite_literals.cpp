#include <unordered_set>

#include "syntax/literals.h"
#include "types/analyzer.h"

namespace vole::types {

// `implied` is the type of a literal that leaves its own out.
void Analyzer::check_composite_literal(syntax::CompositeLit& literal, const Type* implied) {
  Expr* written = literal.literal_type;
  if (auto* array = written ? written->as<syntax::ArrayType>() : nullptr; array && !array->length) {
    const Type* element = check_value_type(*array->element);
    set(*array, Mode::type, types_.array_of(element, check_indexed_elements(literal, element, std::nullopt)));
    set(literal, Mode::value, array->type);
    return;
  }
  if (!written && !implied) error(literal, "composite-literal", "missing type in composite literal");
  const Type* type = written ? check_type(*written) : implied;
  if (!type) type = invalid_type();
  const Pointer* pointer = written ? nullptr : types_.common<Pointer>(type);
  const Type* base = pointer ? pointer->element : type;
  const Type* structure = types_.common_underlying(base);

  switch (structure ? structure->kind : Kind::type_parameter) {
    case Kind::struct_:
      if (!literal.elements.empty() && literal.elements[0]->as<syntax::KeyValue>()) {
        check_keyed_fields(literal, base, *structure->as<Struct>());
      } else {
        check_ordered_fields(literal, base, *structure->as<Struct>());
      }
      break;
    case Kind::array:
      check_indexed_elements(literal, structure->as<Array>()->element, structure->as<Array>()->length);
      break;
    case Kind::slice: check_indexed_elements(literal, structure->as<Slice>()->element, std::nullopt); break;
    case Kind::map: check_map_elements(literal, *structure->as<Map>()); break;
    default:
      error(literal, "composite-literal", "invalid composite literal type {}", {type});
      check_for_errors(literal.elements);
      type = invalid_type();
  }
  set(literal, Mode::value, type);
}

// An element or key of an array, slice or map, whose own literal may leave out its type.
void Analyzer::check_literal_part(Expr& part, const Type* type, std::string_view use) {
  if (auto* inner = part.as<syntax::CompositeLit>(); inner && !inner->literal_type) {
    check_composite_literal(*inner, type);
  } else if (check_value(part)) {
    assign(part, type, use);
  }
}

void Analyzer::check_keyed_fields(syntax::CompositeLit& literal, const Type* type, const Struct& structure) {
  std::vector<bool> given(structure.fields.size());
  for (Expr* element : literal.elements) {
    auto* pair = element->as<syntax::KeyValue>();
    if (!pair) {
      error(*element, "composite-literal", "mixture of field:value and value elements in struct literal");
      check_for_errors({element});
      continue;
    }
    check_value(*pair->value);
    const Name* key = pair->key->as<Name>();
    if (!key) {
      error(*pair->key, "composite-literal", "invalid field name {} in struct literal", {Quoted{*pair->key}});
      continue;
    }
    const auto field = std::ranges::find_if(structure.fields, [&](const Field& each) {
      return each.name != "_" && same_name(each.name, each.package, key->text, &package());
    });
    if (field == structure.fields.end()) {
      const bool is_hidden =
          key->text != "_" && std::ranges::count(structure.fields, key->text, &Field::name) > 0;
      error(*key, is_hidden ? "unexported" : "no-member", "{} field {} in struct literal of type {}",
            {is_hidden ? "cannot refer to unexported" : "unknown", key->text, type});
      continue;
    }
    assign(*pair->value, field->type, "struct literal");
    const size_t index = field - structure.fields.begin();
    if (given[index]) error(*key, "duplicate-key", "duplicate field name {} in struct literal", {key->text});
    given[index] = true;
  }
}

void Analyzer::check_ordered_fields(syntax::CompositeLit& literal, const Type* type,
                                    const Struct& structure) {
  const Exprs& elements = literal.elements;
  for (size_t i = 0; i < elements.size(); ++i) {
    Expr& element = *elements[i];
    if (element.as<syntax::KeyValue>()) {
      error(element, "composite-literal", "mixture of field:value and value elements in struct literal");
      check_for_errors({&element});
      continue;
    }
    check_value(element);
    if (i == structure.fields.size()) {
      error(element, "composite-literal", "too many values in struct literal of type {}", {type});
    }
    if (i >= structure.fields.size()) continue;
    const Field& field = structure.fields[i];
    if (field.package != &package() && !syntax::is_exported(field.name)) {
      error(element, "unexported", "implicit assignment to unexported field {} in struct literal of type {}",
            {field.name, type});
    } else {
      assign(element, field.type, "struct literal");
    }
  }
  if (!elements.empty() && elements.size() < structure.fields.size()) {
    error(literal.closing, "composite-literal", "too few values in struct literal of type {}", {type});
  }
}

// Returns the length that the elements need.
int64_t Analyzer::check_indexed_elements(syntax::CompositeLit& literal, const Type* element,
                                         std::optional<int64_t> length) {
  const bool has_keys = std::ranges::any_of(
      literal.elements, [](const Expr* each) { return each->kind == syntax::Kind::key_value; });
  std::unordered_set<int64_t> given;
  int64_t next = 0;
  int64_t needed = 0;
  for (Expr* each : literal.elements) {
    auto* pair = each->as<syntax::KeyValue>();
    std::optional<int64_t> index = next;
    if (pair) {
      index = check_index(*pair->key, length);
      if (!index && is_valid(*pair->key)) {
        error(*pair->key, "not-constant", "index {} must be integer constant", {Quoted{*pair->key}});
      }
    } else if (length && next >= *length) {
      error(*each, "index-range", "index {} is out of bounds (>= {})", {next, *length});
      index = std::nullopt;
    }
    if (index && has_keys && !given.insert(*index).second) {
      error(*each, "duplicate-key", "duplicate index {} in array or slice literal", {*index});
    }
    next = index.value_or(next) + 1;
    needed = std::max(needed, next);
    check_literal_part(pair ? *pair->value : *each, element, "array or slice literal");
  }
  return needed;
}

void Analyzer::check_map_elements(syntax::CompositeLit& literal, const Map& map) {
  ConstantSet keys;
  for (Expr* element : literal.elements) {
    auto* pair = element->as<syntax::KeyValue>();
    if (!pair) {
      error(*element, "composite-literal", "missing key in map literal");
      check_for_errors({element});
      continue;
    }
    check_literal_part(*pair->key, map.key, "map literal");
    if (is_constant(*pair->key) && !keys.insert(types_, *pair->key)) {
      error(*pair->key, "duplicate-key", "duplicate key {} in map literal",
            {pair->key->constant->to_string()});
    }
    check_literal_part(*pair->value, map.element, "map literal");
  }
}

}  // namespace vole::types
