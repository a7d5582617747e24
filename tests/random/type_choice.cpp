// Invents a program's types, and picks among them.
#include "generator.h"

namespace vole::random {

const Type* Generator::invent_scalar() {
  const Type* type = nullptr;
  switch (dice_.weighted({12, 2, 1, 1})) {
    case 0: {
      const int bytes = dice_.one_of({1, 2, 4, 4, 4, 8});
      type = types_.integer(bytes, dice_.chance(50));
      break;
    }
    case 1: type = types_.basic(Kind::string, "string"); break;
    case 2: type = types_.basic(Kind::boolean, "bool"); break;
    default: type = types_.basic(Kind::floating, dice_.one_of({"float32", "float64"}));
  }
  // A name of its own keeps the types built on it apart from those of other programs in the file.
  return dice_.chance(70) ? types_.named(type) : type;
}

// Mostly a recent one, so that types nest. Long spellings and large values are left as they are.
const Type* Generator::earlier_type() {
  for (;;) {
    const Type* type = dice_.chance(45) ? pool_.back() : dice_.one_of(pool_);
    if (type->scalars <= 40 && type->name.size() < 160) return type;
  }
}

const Type* Generator::invent_signature() {
  TypeList parameters(dice_.between(1, 2));
  TypeList results(dice_.weighted({3, 6, 1}));
  for (const Type*& type : parameters) {
    type = earlier_type();
    if (!type->has_pointers && dice_.chance(60)) type = types_.pointer(type);
    if (dice_.chance(style_.twin_percent / 2)) type = types_.structure({{types_.field_name(0), type}});
  }
  for (const Type*& type : results) type = earlier_type();
  return types_.function(parameters, results);
}

const Type* Generator::invent_type() {
  const Type* part = earlier_type();
  const std::vector<std::pair<int, std::function<const Type*()>>> ways{
      {8, [&] { return types_.pointer(part); }},
      {4, [&] { return types_.slice(part); }},
      {3,
       [&] {
         const bool is_long = style_.large && part->scalars < 4;
         return types_.array(part, is_long ? dice_.one_of({7, 10, 33}) : dice_.between(1, 3));
       }},
      {10,
       [&] {
         std::vector<Field> fields;
         for (int count = dice_.between(1, 3); count > 0; --count) {
           const Type* type = earlier_type();
           fields.push_back(
               {types_.field_name(fields.size()), dice_.chance(25) ? types_.pointer(type) : type});
         }
         return types_.structure(fields);
       }},
      {style_.function_weight, [&] { return invent_signature(); }},
      {1, [&] { return types_.list_node(part); }},
      {style_.maps ? 4 : 0,
       [&] { return types_.map(dice_.chance(70) ? pool_[0] : types_.basic(Kind::string, "string"), part); }},
      {style_.goroutines ? 3 : 0, [&] { return types_.channel(part); }},
      {style_.generics ? 2 : 0, [&] { return types_.box(part); }},
      {style_.interfaces ? 4 : 0, [&] { return types_.any({part, earlier_type()}); }},
      {style_.interfaces ? 6 : 0, [&] { return types_.interface(invent_signature()); }},
      {style_.unsafe ? 2 : 0, [&] { return types_.unsafe_reference(Kind::raw, part); }},
      {style_.unsafe ? 3 : 0, [&] { return types_.unsafe_reference(Kind::address, part); }},
  };
  std::vector<int> weights;
  for (const auto& [weight, make] : ways) weights.push_back(weight);
  return ways[dice_.weighted(weights)].second();
}

const Type* Generator::invent_twin(const Type* type) {
  const Type* twin = types_.retagged(type, fill("k:\"$1\"", {small_number()}));
  if (twin != type && dice_.chance(60)) return twin;
  if (twin->is(Kind::pointer) && !twin->element->is_interface() && dice_.chance(70))
    return types_.pointer(types_.named(twin->element));
  return types_.named(twin);
}

// Null if there is none to be had here. A conversion that runs tells a pass about both types, and would hide
// what it missed in an initialiser, so some programs have none.
const Type* Generator::some_twin(const Type* type) {
  if (body_.is_function && !style_.converts_in_functions) return nullptr;
  if (dice_.chance(style_.twin_percent)) types_.retagged(type, dice_.one_of({"", "k:\"1\""}));
  const TypeList twins = types_.twins(type);
  return twins.empty() ? nullptr : dice_.one_of(twins);
}

void Generator::invent_types() {
  pool_.push_back(types_.named(types_.integer(4, dice_.chance(50))));
  if (dice_.chance(70)) pool_.push_back(invent_scalar());
  if (style_.header)
    pool_.push_back(dice_.one_of({types_.basic(Kind::string, "string"), types_.slice(pool_[0])}));
  if (style_.large) pool_.push_back(types_.array(pool_[0], dice_.one_of({7, 10, 33})));
  for (int count = dice_.between(3, 5); count > 0; --count) {
    const Type* type = invent_type();
    if (!type->is_named && dice_.chance(style_.twin_percent)) {
      pool_.push_back(invent_twin(type));
    } else if (!type->is_named && dice_.chance(40)) {
      type = types_.named(type);
    }
    pool_.push_back(type);
    if (type->is(Kind::structure) && dice_.chance(50)) pool_.push_back(types_.pointer(type));
  }
}

// Mostly the type of something in scope, so that values flow from one statement to the next.
const Type* Generator::type_at_hand() {
  if (dice_.chance(30)) return earlier_type();
  const Type* type = some_variable().type;
  while (dice_.chance(35) && !steps(type).empty()) type = dice_.one_of(steps(type)).to;
  return dice_.chance(12) ? types_.pointer(type) : type;
}

const Type* Generator::integer_at_hand() { return dice_.chance(60) ? pool_[0] : known_type(Kind::integer); }

// Null if the program has none.
const Type* Generator::known_type(Kind kind) {
  TypeList found;
  for (const Type& type : types_.all()) {
    if (type.is(kind) && !type.is_generic) found.push_back(&type);
  }
  return found.empty() ? nullptr : dice_.one_of(found);
}

const Type* Generator::wrap(Wrapping wrapping, const Type* type) {
  switch (wrapping) {
    case Wrapping::itself: return type;
    case Wrapping::pointer: return types_.pointer(type);
    case Wrapping::slice: return types_.slice(type);
    case Wrapping::array: return types_.array(type, 2);
    case Wrapping::box: return types_.box(type);
    case Wrapping::function: return types_.function({type}, {type});
  }
}

const Type* Generator::instantiate(const GenericFunction& function, const Type* argument) {
  TypeList parameters;
  for (const Wrapping wrapping : function.parameters) parameters.push_back(wrap(wrapping, argument));
  return types_.function(parameters, {wrap(function.result, argument)});
}

}  // namespace vole::random
