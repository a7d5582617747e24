// Index and slice expressions.
#include "types/analyzer.h"

namespace vole::types {
namespace {

std::optional<int64_t> constant_length(const Expr& operand) {
  if (!is_constant(operand) || !operand.constant->is_string()) return std::nullopt;
  return static_cast<int64_t>(operand.constant->string_length());
}

}  // namespace

void Analyzer::check_index_expression(syntax::Index& index) {
  Expr& operand = *index.operand;
  check_any(operand);
  if (operand.mode == Mode::type) {
    set(index, Mode::type, instantiate_type(index));
  } else if (is_generic_function(operand) && !syntax::unparen(&operand)->as<syntax::Index>()) {
    check_function_instance(index);
  } else if (require_value(operand) && require_instantiated(operand)) {
    check_element_access(index);
  } else {
    check_for_errors(index.indices);
  }
}

const Array* Analyzer::array_behind(const Type* structure) {
  const Pointer* pointer = structure->as<Pointer>();
  return (pointer ? types_.underlying(pointer->element) : structure)->as<Array>();
}

void Analyzer::check_element_access(syntax::Index& index) {
  Expr& operand = *index.operand;
  const Type* key = nullptr;
  const Type* element = nullptr;
  std::optional<int64_t> length = constant_length(operand);
  Mode mode = Mode::variable;
  // All the types of a type parameter must agree on the key and the element.
  const bool is_indexable = types_.every_underlying(operand.type, [&](const Type* structure) {
    const Type* own_key = nullptr;
    const Type* own_element = nullptr;
    if (has_trait(structure, trait::string)) {
      own_element = basic(Kind::uint8);
      mode = Mode::value;
    } else if (const Array* array = array_behind(structure)) {
      own_element = array->element;
      length = std::min(length.value_or(array->length), array->length);
      if (structure == array && operand.mode != Mode::variable) mode = Mode::value;
    } else if (const Slice* slice = structure->as<Slice>()) {
      own_element = slice->element;
    } else if (const Map* map = structure->as<Map>()) {
      own_key = map->key;
      own_element = map->element;
      mode = Mode::map_index;
    }
    if (!own_element) return false;
    if (!element) std::tie(key, element) = std::pair(own_key, own_element);
    return types_.identical(element, own_element) &&
           (key && own_key ? types_.identical(key, own_key) : key == own_key);
  });
  if (!is_indexable) {
    error(index.position, "not-indexable", "cannot index {}", {operand});
    check_for_errors(index.indices);
    return;
  }
  if (index.indices.empty()) return;
  if (index.indices.size() > 1) error(*index.indices[1], "invalid-index", "more than one index");
  give_default_type(operand, "index expression");
  if (!key) {
    check_index(*index.indices[0], length);
  } else if (check_value(*index.indices[0])) {
    assign(*index.indices[0], key, "map index");
  }
  set(index, mode, element);
}

void Analyzer::check_slice_expression(syntax::Slice& slice) {
  Expr& operand = *slice.operand;
  const Exprs bounds{slice.low, slice.high, slice.max};
  if (check_value(operand)) {
    const Type* structure = types_.common_underlying(operand.type);
    const Array* array = structure ? array_behind(structure) : nullptr;
    const bool may_be_string =
        structure ? has_trait(structure, trait::string) : is_bytes_or_string(operand.type);
    if (may_be_string && slice.full) {
      error(slice.max ? *slice.max : operand, "invalid-slice", "3-index slice of string");
    } else if (array && array == structure && operand.mode != Mode::variable) {
      error(operand, "not-addressable", "cannot slice unaddressable value {}", {operand});
    } else if (array) {
      set(slice, Mode::value, types_.slice_of(array->element));
    } else if (may_be_string || (structure && structure->kind == Kind::slice)) {
      give_default_type(operand, "slice expression");
      set(slice, Mode::value, operand.type);
    } else {
      error(operand, "invalid-slice", "cannot slice {}", {operand});
    }
  }
  if (!is_valid(slice)) {
    check_for_errors(bounds);
    return;
  }

  std::optional<int64_t> limit = constant_length(operand);
  if (const Type* structure = types_.common_underlying(operand.type); structure && array_behind(structure)) {
    limit = array_behind(structure)->length;
  }
  if (limit) ++*limit;
  int64_t highest = 0;
  for (Expr* bound : bounds) {
    const std::optional<int64_t> value = bound ? check_index(*bound, limit) : std::nullopt;
    if (!value) continue;
    if (*value < highest) error(*bound, "invalid-slice", "invalid slice indices: {} < {}", {*value, highest});
    highest = *value;
  }
}

std::optional<int64_t> Analyzer::check_index(Expr& index, std::optional<int64_t> limit) {
  if (!check_value(index) || !require_index(index, "index") || !is_constant(index)) return std::nullopt;
  const auto value = static_cast<int64_t>(index.constant->as_bits());
  if (!limit || value < *limit) return value;
  reject(index, "index-range", "index {} out of bounds [0:{}]", {value, *limit});
  return std::nullopt;
}

// An index, or a size for make or unsafe.
bool Analyzer::require_index(Expr& index, std::string_view what) {
  if (!convert_untyped(index, basic(Kind::int_))) return false;
  if (!types_.all_are(index.type, trait::integer)) {
    return reject(index, "invalid-index", "{} {} must be integer", {what, index});
  }
  if (!is_constant(index)) return true;
  if (index.constant->is_negative())
    return reject(index, "index-range", "{} {} must not be negative", {what, index});
  return index.constant->fits(32, true) ||
         reject(index, "const-overflow", "{} {} overflows int", {what, index});
}

}  // namespace vole::types
