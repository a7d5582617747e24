// Expressions of a given type. Each has exactly that type, and is a primary expression, so that it can be an
// operand anywhere. At depth 0 they are as short as can be, and below that they use no variable.
#include "generator.h"

namespace vole::random {

std::string Generator::choose(const std::vector<Choice>& choices) {
  std::vector<int> weights;
  for (const Choice& choice : choices) weights.push_back(choice.weight);
  return choices[dice_.weighted(weights)].write();
}

std::string Generator::convert(const Type* type, const std::string& text) {
  return fill(type->is_named || !type->has_pointers ? "$1($2)" : "($1)($2)", {type->name, text});
}

// A collection within an expression finds the operands before it in registers and spill slots alone.
std::string Generator::value(const Type* type, int depth) {
  const std::string text = plain_value(type, depth);
  return depth >= 0 && may_collect() && dice_.chance(6) ? fill("collected($1)", {text}) : text;
}

std::string Generator::plain_value(const Type* type, int depth) {
  if (depth < 0) return construct(type, depth);
  if (depth > 0 && dice_.chance(style_.detour_percent))
    return detour(value(type, depth - 1), type, depth - 1);
  if (depth > 0 && type->has_pointers && dice_.chance(35)) {
    if (const Type* twin = some_twin(type)) return convert(type, value(twin, depth - 1));
  }
  if (dice_.chance(depth == 0 ? 75 : 50)) {
    if (std::optional<std::string> found = path({type, false}, depth)) return *found;
  }
  return construct(type, depth);
}

std::string Generator::values(const TypeList& types, int depth) {
  std::vector<std::string> list;
  for (const Type* type : types) list.push_back(value(type, depth));
  return with_commas(list);
}

// Arithmetic on constants is an error if it overflows, so one operand is always this.
std::string Generator::varying(const Type* type, int depth) {
  if (std::optional<std::string> found = path({type, false}, depth)) return *found;
  return fill("same($1)", {value(type, 0)});
}

// A uint32 that is no constant.
std::string Generator::number(int depth) {
  if (dice_.chance(30)) return "hash" + suffix_;
  return fill("uint32($1)", {varying(integer_at_hand(), depth)});
}

std::string Generator::condition(int depth) {
  const Type* type = dice_.chance(25) ? type_at_hand() : integer_at_hand();
  if (!type->is_comparable || dice_.chance(30)) return fill("($1&3 != 0)", {number(depth)});
  const char* relation =
      type->is(Kind::integer) ? dice_.one_of({"<", ">=", "!="}) : dice_.one_of({"==", "!="});
  return fill("($1 $2 $3)", {varying(type, depth), relation, value(type, depth)});
}

std::string Generator::anchor_key(const Type* key) { return key->is(Kind::string) ? "\"k\"" : "1"; }

std::string Generator::construct(const Type* type, int depth) {
  const int inner = depth > 0 ? depth - 1 : depth;
  const auto exactly = [&](const std::string& text) { return type->is_named ? convert(type, text) : text; };
  switch (type->kind) {
    case Kind::integer: return construct_integer(type, depth);
    case Kind::boolean: return convert(type, depth > 0 ? condition(inner) : dice_.one_of({"true", "false"}));
    case Kind::floating:
      if (depth <= 0) return convert(type, small_number() + ".25");
      // The conversion rounds the quotient, which forbids fusing it with the sum.
      return fill("($1($2/3) + $1(int16($3)))", {type->name, varying(type, inner), number(inner)});
    case Kind::string: return convert(type, construct_string(depth));
    case Kind::pointer: return exactly(construct_pointer(type->element, depth));
    case Kind::slice: return exactly(construct_slice(type->element, depth));
    case Kind::array: return construct_array(type, depth);
    case Kind::structure: {
      TypeList fields;
      for (const Field& field : type->fields) fields.push_back(field.type);
      return fill("($1{$2})", {type->name, values(fields, inner)});
    }
    case Kind::map:
      return fill("($1{$2: $3})", {type->name, anchor_key(type->key), value(type->element, inner)});
    case Kind::channel: return exactly(fill("hold($1)", {value(type->element, inner)}));
    case Kind::function: return construct_function(type, depth);
    case Kind::any:
      return convert(
          type, value(depth > 0 && dice_.chance(15) ? type_at_hand() : dice_.one_of(type->members), inner));
    case Kind::interface: return convert(type, value(implementer(type), inner));
    case Kind::link: return convert(type, depth > 0 ? construct_pointer(type->element, inner) : "nil");
    case Kind::raw:
      return convert(type, fill("unsafe.Pointer($1)", {construct_pointer(type->element, depth)}));
    case Kind::address:
      return convert(type, fill("unsafe.Pointer(&$1)", {global_place(type->element, true)}));
    case Kind::parameter: return *path({type, false}, 0);  // Its function has a parameter of this type.
  }
}

std::string Generator::construct_integer(const Type* type, int depth) {
  if (depth <= 0 || dice_.chance(30)) return convert(type, small_number());
  const int inner = depth - 1;
  const auto binary = [&](const char* form, const char* operation) {
    return fill(form, {varying(type, inner), operation, value(type, inner)});
  };
  return choose({
      {6, [&] { return binary("($1 $2 $3)", dice_.one_of({"+", "-", "*", "^", "|", "&^"})); }},
      {1, [&] { return binary("($1 $2 ($3 | 1))", dice_.one_of({"/", "%"})); }},
      {2, [&] { return binary("($1 $2 ($3 & 71))", dice_.one_of({"<<", ">>"})); }},
      {1, [&] { return binary("$2($1, $3)", dice_.one_of({"min", "max"})); }},
      {2, [&] { return convert(type, varying(integer_at_hand(), inner)); }},
      {1,
       [&] {
         const Type* measured = known_type(dice_.one_of({Kind::slice, Kind::map, Kind::string}));
         return convert(type, measured ? fill("len($1)", {varying(measured, inner)}) : number(inner));
       }},
  });
}

std::string Generator::construct_string(int depth) {
  const auto literal = [&] { return fill("\"s$1\"", {small_number()}); };
  if (depth <= 0) return literal();
  const auto part = [&] { return fill("string($1)", {varying(known_type(Kind::string), depth - 1)}); };
  // Nothing else refers to these bytes, so nothing changes them under the string.
  const auto bytes = [&] { return fill("[]byte{byte($1), 2, $2}", {number(0), small_number()}); };
  return choose({
      {2, literal},
      {2, [&] { return fill("($1[:1] + $2)", {part(), literal()}); }},
      {1, [&] { return fill("string(rune($1 & 1023))", {number(0)}); }},
      {1, [&] { return fill("string([]byte($1))", {part()}); }},
      {1, [&] { return fill("string($1)", {bytes()}); }},
      {style_.unsafe ? 3 : 0, [&] { return fill("unsafe.String(&$1[1], 2)", {bytes()}); }},
      {style_.unsafe ? 1 : 0, [&] { return fill("unsafe.String(unsafe.StringData($1), 1)", {part()}); }},
      {style_.header ? 6 : 0, [&] { return fill("stringByHeader($1)", {bytes()}); }},
  });
}

std::string Generator::construct_pointer(const Type* element, int depth) {
  if (depth >= 0 && dice_.chance(60)) {
    if (std::optional<std::string> found = path({element, true}, depth)) return fill("(&$1)", {*found});
  }
  const int inner = depth > 0 ? depth - 1 : depth;
  if (element->is(Kind::structure) && dice_.chance(60)) return fill("(&$1)", {construct(element, inner)});
  return fill("new($1)", {value(element, inner)});
}

std::string Generator::construct_slice(const Type* element, int depth) {
  const int inner = depth > 0 ? depth - 1 : depth;
  const auto elements = [&] { return values(TypeList(element->has_pointers ? 1 : 2, element), inner); };
  const auto other = [&] { return value(types_.slice(element), inner); };
  TypeList arrays;
  for (const Type& type : types_.all()) {
    if (type.is(Kind::array) && type.element == element) arrays.push_back(&type);
  }
  const int more = depth > 0 ? 1 : 0;
  return choose({
      {4, [&] { return fill("([]$1{$2})", {element->name, elements()}); }},
      {arrays.empty() ? 0 : 6 * more, [&] { return place(dice_.one_of(arrays), inner) + "[:]"; }},
      {more, [&] { return fill("listOf[$1]($2)", {element->name, elements()}); }},
      {more, [&] { return other() + dice_.one_of({"[:1]", "[0:1:1]"}); }},
      {more, [&] { return fill("clip(append($1[:1:1], $2))", {other(), elements()}); }},
      {style_.unsafe ? 3 * more : 0,
       [&] { return fill("unsafe.Slice($1, 1)", {construct_pointer(element, inner)}); }},
  });
}

std::string Generator::construct_array(const Type* type, int depth) {
  const int inner = depth > 0 ? depth - 1 : depth;
  const Type* element = type->element;
  if (type->length <= 2)
    return fill("($1{$2})", {type->name, values(TypeList(type->length, element), inner)});
  if (!element->has_pointers) {
    return fill("($1{$2, $3: $4})",
                {type->name, value(element, inner), std::to_string(type->length - 1), value(element, inner)});
  }
  // A zero element would hold nil.
  return convert(type, fill("repeat($1, $2)", {value(element, inner), std::to_string(type->length)}));
}

std::string Generator::construct_function(const Type* type, int depth) {
  std::vector<std::string> declared;
  for (const Operand& function : functions_) {
    if (function.type->shape == type->shape) declared.push_back(function.text);
  }
  TypeList interfaces;
  for (const Type* candidate : pool_) {
    if (candidate->is(Kind::interface) && candidate->element->shape == type->shape)
      interfaces.push_back(candidate);
  }
  const bool has_room = depth >= 0 && statements_left_ > 0;
  const auto signature = [&] { return types_.function(type->parameters, type->results); };
  const auto method_value = [&] {
    const Type* interface = dice_.one_of(interfaces);
    const Type* receiver = dice_.chance(50) ? interface : implementer(interface);
    return fill("$1.$2", {value(receiver, depth - 1), interface->method});
  };
  const bool is_swap = type->parameters.size() == 1 && type->parameters == type->results;
  return convert(type,
                 choose({
                     {has_room || type->is_generic ? 5 : 0,
                      [&] { return "func" + function_text(type, has_room ? dice_.between(0, 2) : -1); }},
                     {declared.empty() ? 0 : 3, [&] { return dice_.one_of(declared); }},
                     {(has_room || declared.empty()) && !type->is_generic ? 3 : 0,
                      [&] { return add_function(signature(), has_room ? dice_.between(0, 2) : -1).text; }},
                     {has_room && depth > 0 && !interfaces.empty() ? 8 : 0, method_value},
                     {is_swap && depth > 0 && style_.generics ? 3 : 0,
                      [&] { return place(types_.box(type->results[0]), depth - 1) + ".Swap"; }},
                 }));
}

}  // namespace vole::random
