// Blocks, and the statements that move data. Each statement ends with a newline.
#include <utility>

#include "generator.h"

namespace vole::random {

std::string Generator::statements(int count) {
  std::string text;
  for (; count > 0 && statements_left_ > 0; --count) {
    --statements_left_;
    text += statement();
    if (may_collect() && dice_.chance(25)) text += "collect()\n";
  }
  return text;
}

// The inside of a block, in which the variables are in scope. Its locals are observed at its end.
std::string Generator::block(int count, const std::vector<Operand>& variables) {
  const size_t outer = body_.locals.size();
  std::string text = "\n";
  for (const Operand& variable : variables) {
    text += fill("_ = $1\n", {variable.text});
    body_.locals.push_back(variable);
  }
  ++body_.nesting;
  text += statements(count);
  --body_.nesting;
  for (size_t i = outer; i < body_.locals.size(); ++i) text += observe(Operand(body_.locals[i]), 2);
  body_.locals.resize(outer);
  return text;
}

std::string Generator::loop_body(const std::vector<Operand>& variables) {
  const bool was_in_loop = std::exchange(body_.is_in_loop, true);
  std::string text = block(dice_.between(1, 3), variables);
  body_.is_in_loop = was_in_loop;
  return text;
}

std::string Generator::statement() {
  const int nests = body_.nesting < 3 ? 1 : 0;
  const auto by = [&](std::string (Generator::*write)()) {
    return [this, write] { return (this->*write)(); };
  };
  return choose({
      {10,
       [&] {
         const Type* type = type_at_hand();
         return declare({type}, value(type, 2));
       }},
      {9, by(&Generator::assignment)},
      {3,
       [&] {
         const Operand other = alias(some_variable());
         return declare({other.type}, other.text);
       }},
      {8, [&] { return keeping(some_variable()); }},
      {14, by(&Generator::scalar_write)},
      {18, [&] { return call_statement(callee()); }},
      {2, by(&Generator::scribble)},
      {2, [&] { return observe(some_variable(), 3); }},
      {known_type(Kind::slice) ? 4 : 1, by(&Generator::slice_statement)},
      {known_type(Kind::map) ? 5 : 0, by(&Generator::map_statement)},
      {style_.unsafe ? 3 : 0, by(&Generator::unsafe_statement)},
      {style_.unsafe ? 1 : 0, by(&Generator::lending_to_system)},
      {body_.is_in_loop ? 4 : 1, by(&Generator::jump)},
      {3 * nests, by(&Generator::branch)},
      {6 * nests, by(&Generator::loop)},
      {style_.iterators ? 9 * nests : 0, by(&Generator::range_over_function)},
      {style_.defers ? 5 * nests : 0, by(&Generator::deferral)},
      {style_.defers ? 4 * nests : 0, by(&Generator::recovery)},
      {known_type(Kind::channel) ? 4 : 0, by(&Generator::channel_statement)},
      {style_.goroutines ? 5 * nests : 0, by(&Generator::goroutine)},
  });
}

std::string Generator::declare(const TypeList& types, const std::string& initial) {
  std::vector<std::string> names;
  for (const Type* type : types) {
    names.push_back(fresh("v"));
    body_.locals.push_back({names.back(), type});
  }
  return fill("$1 := $2; $3 = $1\n",
              {with_commas(names), initial, with_commas(std::vector<std::string>(names.size(), "_"))});
}

std::string Generator::assignment() {
  const auto some_place = [&] {
    const Operand whole = some_variable();
    const Operand part = some_part(whole, 50);
    return part.is_addressable ? part : whole;
  };
  const Operand first = some_place();
  if (dice_.chance(75)) return fill("$1 = $2\n", {first.text, value(first.type, 2)});
  const Operand second = dice_.chance(50) ? Operand{place(first.type, 1), first.type} : some_place();
  return fill("$1, $2 = $3\n", {first.text, second.text, values({first.type, second.type}, 1)});
}

// Puts something of this function's where it outlives the call.
std::string Generator::keeping(const Operand& variable) {
  Operand part = alias(variable);
  if (const Type* any = known_type(Kind::any); any && (part.type->is_generic || dice_.chance(10)))
    part = {convert(any, part.text), any};
  const bool is_global = !part.type->is_generic && dice_.chance(75);
  return fill("$1 = $2\n", {is_global ? global_place(part.type, false) : place(part.type, 1), part.text});
}

// Changes a number, mostly behind a pointer, where other names for it should see the change.
std::string Generator::scalar_write() {
  for (int tries = 0; tries < 4; ++tries) {
    const Operand whole = !globals_.empty() && dice_.chance(40) ? dice_.one_of(globals_) : some_variable();
    if (const std::optional<Operand> target = scalar_place_in(whole)) {
      if (dice_.chance(15)) return target->text + "++\n";
      return fill("$1 $2 $3\n",
                  {target->text, dice_.one_of({"=", "+=", "+=", "^="}), construct_integer(target->type, 1)});
    }
  }
  return assignment();
}

std::string Generator::slice_statement() {
  const Type* type = known_type(Kind::slice);
  if (!type) type = types_.slice(type_at_hand());
  const Type* element = type->element;
  const auto made = [&] {
    const std::string length = dice_.chance(50) ? "2" : fill("1+$1%9", {number(0)});
    const std::string first = value(element, 1);
    std::string text = declare({type}, fill("make($1, $2)", {type->name, length}));
    text.pop_back();
    return fill("$1; for i := range $2 { $2[i] = $3 }\n", {text, body_.locals.back().text, first});
  };
  // Whether append has room is fixed, since each slice that it makes is clipped at once.
  const auto appended = [&](const char* form, const Type* added) {
    return declare({type}, convert(type, fill(form, {value(type, 1), value(added, 1)})));
  };
  return choose({
      {3, made},
      {2, [&] { return appended("clip(append($1, $2))", element); }},
      {1, [&] { return appended("clip(append($1[:1], $2...))", type); }},
      {2, [&] { return fill("copy($1)\n", {values({type, type}, 1)}); }},
      // Go 1.26's compiler crashes on clearing a literal that indexes a map, so the slice gets a name.
      {element->has_pointers ? 0 : 1, [&] { return fill("{ s := $1; clear(s) }\n", {value(type, 1)}); }},
  });
}

std::string Generator::map_statement() {
  const Type* type = known_type(Kind::map);
  const std::string map = value(type, 1);
  const std::string key = dice_.chance(50) ? anchor_key(type->key) : value(type->key, 1);
  const std::string name = fresh("v");
  return choose({
      {4, [&] { return fill("$1[$2] = $3\n", {map, key, value(type->element, 2)}); }},
      {1,
       [&] {
         return fill("if k := $1; k != $2 { delete($3, k) }\n",
                     {convert(type->key, key), anchor_key(type->key), map});
       }},
      {2,
       [&] {
         return fill("if $1, ok := $2[$3]; ok {$4}\n", {name, map, key, block(1, {{name, type->element}})});
       }},
      {1,
       [&] {
         // A sum does not depend on the order.
         const std::string number = digest({name, type->element}, 1);
         if (number.empty()) return note(fill("uint32(len($1))", {map}));
         return fill("for _, $1 := range $2 { total$3 += $4 }\n", {name, map, suffix_, number});
       }},
  });
}

// Patterns (1) and (2) of package unsafe. Go and all of our chips store the lowest byte first.
std::string Generator::unsafe_statement() {
  const std::optional<Operand> target = scalar_place_in(some_variable());
  if (!target || dice_.chance(20)) {
    const Type* type = type_at_hand();
    return fill("{ p := $1; total$2 += uint32(uintptr(unsafe.Pointer(p)) % unsafe.Alignof(*p)) }\n",
                {construct_pointer(type, 1), suffix_});
  }
  const int bytes = target->type->length;
  return fill("(*[$1]byte)(unsafe.Pointer(&$2))[$3] += $4\n",
              {std::to_string(bytes), target->text, std::to_string(dice_.below(bytes)), small_number()});
}

std::string Generator::scribble() { return fill("hash$1 = scribble(hash$1)\n", {suffix_}); }

}  // namespace vole::random
