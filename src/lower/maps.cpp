// Calls to the runtime's maps.
#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Kind;
using ir::Op;
using ir::Value;

bool holds_interface(const ir::Type* type) {
  if (type->is(Kind::array)) return type->length > 0 && holds_interface(type->element);
  if (!type->is(Kind::struct_)) return type->is(Kind::interface);
  for (const ir::Field& field : type->fields) {
    if (holds_interface(field.type)) return true;
  }
  return false;
}

}  // namespace

Value* Body::make_map(const Type* type, Value* hint) {
  return retype(
      call_runtime("mapMake",
                   {size_of(type->key), size_of(type->element), program.comparison_plan(type->key),
                    program.pointer_layout(type->key), program.pointer_layout(type->element), hint}),
      type);
}

// Calls the form of mapFind, mapInsert or mapDelete that suits the key.
Value* Body::map_call(const char* name, Value* map, Value* key) {
  const std::string function = name;
  const Type* type = key->type;
  if (type->is(Kind::string)) return call_runtime(function + "String", {map, key});
  if (type->size() == ir::word_size && program.comparison_plan(type)->is_zero()) {
    // The key is about to look like a number, so escape analysis has to be told.
    if (type->has_pointers() && function == "mapInsert") emit(Op::escape, types.nothing(), {key});
    const Type* word = types.basic(Kind::uint32);
    return call_runtime(function + "32",
                        {map, type->is_integer() ? convert(key, word) : load(spill(key), word)});
  }
  Value* address = spill(key);
  if (holds_interface(type) && function != "mapInsert") {
    when(compare(Op::equal, call_runtime("mapLen", {map}), integer(0)),
         [&] { call_runtime("mapCheckKey", {address, program.comparison_plan(type)}); });
  }
  return call_runtime(function, {map, address});
}

Body::Values Body::map_lookup(Value* map, const Expr& index) {
  const Type* type = map->type->element;
  Value* key = map->type->key->is(Kind::string) ? retype(borrowed_value(index), map->type->key)
                                                : value_as(index, map->type->key);
  Value* address = map_call("mapFind", map, key);
  Value* found = compare(Op::not_equal, address, null());
  return {select_value(found, type, [&] { return load(address, type); }), found};
}

}  // namespace vole::lower
