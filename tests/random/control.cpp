// Statements that decide what runs next.
#include <utility>

#include "generator.h"

namespace vole::random {

std::string Generator::branch() {
  const Type* any = known_type(dice_.one_of({Kind::any, Kind::interface}));
  const auto type_switch = [&] {
    const std::string name = fresh("v");
    const std::string subject = value(any, 1);
    const Type* member = any->is(Kind::any) ? dice_.one_of(any->members) : implementer(any);
    return fill("switch $1 := $2.(type) {\ncase $3:$4default:$5}\n",
                {name, subject, member->name, block(2, {{name, member}}), block(0, {{name, any}})});
  };
  return choose({
      {3, [&] { return fill("if $1 {$2}\n", {condition(1), block(2)}); }},
      {2, [&] { return fill("if $1 {$2} else {$3}\n", {condition(1), block(1), block(1)}); }},
      {1,
       [&] {
         return fill("switch $1 % 3 {\ncase 0:$2$3case 1:$4}\n",
                     {number(1), block(1), dice_.one_of({"", "fallthrough\n"}), block(1)});
       }},
      {any ? 5 : 0, type_switch},
  });
}

std::string Generator::jump() {
  const std::string when = condition(0);
  if (body_.is_in_loop && dice_.chance(70))
    return fill("if !$1 { $2 }\n", {when, dice_.one_of({"break", "continue"})});
  return fill("if !$1 { return $2 }\n", {when, values(body_.results, 1)});
}

std::string Generator::loop() {
  const Type* type = type_at_hand();
  const Operand variable{fresh("v"), type};
  const auto over_elements = [&] {
    const Type* whole = known_type(dice_.one_of({Kind::slice, Kind::array}));
    if (!whole || whole->length > 10) whole = types_.slice(type);
    const std::string range = value(whole, 1);
    if (dice_.chance(25))
      return fill("for _, $1 = range $2 {$3}\n", {place(whole->element, 0), range, loop_body({})});
    return fill("for _, $1 := range $2 {$3}\n",
                {variable.text, range, loop_body({{variable.text, whole->element}})});
  };
  return choose({
      {3, [&] { return fill("for range 2 {$1}\n", {loop_body({})}); }},
      // Each iteration has its own copy of the variable.
      {3,
       [&] {
         return fill("for $1, n := $2, 0; n < 2; n++ {$3}\n",
                     {variable.text, value(type, 1), loop_body({variable})});
       }},
      {3, over_elements},
      {1,
       [&] {
         return fill("{ n := 0; $1: {$2}; if n++; n < 2 { goto $1 } }\n",
                     {fresh("again"), block(dice_.between(1, 3))});
       }},
      // With one key, there is only one order.
      {style_.maps && type->is_comparable ? 2 : 0,
       [&] {
         return fill("for $1 := range (map[$2]bool{$3: true}) {$4}\n",
                     {variable.text, type->name, value(type, 1), loop_body({variable})});
       }},
  });
}

// The text of an iterator, after `func` and any name. It is likely to yield the places that are in view.
std::string Generator::iterator(const TypeList& yielded, const std::vector<Operand>& in_view) {
  const Body outer = body_;
  body_.locals.insert(body_.locals.end(), in_view.rbegin(), in_view.rend());
  body_.results = {};
  body_.is_function = true;
  body_.is_in_loop = body_.may_recurse = false;
  ++body_.nesting;
  std::string text;
  for (int count = dice_.between(1, 2); count > 0; --count) {
    text += statements(dice_.below(2));
    text += fill("if !yield($1) { return }\n", {values(yielded, dice_.below(2))});
  }
  if (body_.may_recurse) text = fill("if calls$1++; calls$1 > 40 { return }\n$2", {suffix_, text});
  body_ = outer;
  return fill("(yield $1) {\n$2}",
              {types_.function(yielded, {types_.basic(Kind::boolean, "bool")})->name, text});
}

std::string Generator::range_over_function() {
  TypeList yielded{type_at_hand()};
  if (style_.large && dice_.chance(50)) yielded[0] = known_type(Kind::array);
  if (dice_.chance(65)) yielded.push_back(dice_.chance(65) ? yielded[0] : type_at_hand());
  const bool assigns = dice_.chance(50);
  std::vector<Operand> variables;
  std::vector<std::string> names;
  for (const Type* type : yielded) {
    variables.push_back({assigns ? place(type, 0) : fresh("v"), type});
    const bool repeats = !names.empty() && names[0] == variables.back().text;
    if (repeats && !type->is_generic && dice_.chance(70)) variables.back() = add_global(type);
    names.push_back(variables.back().text);
  }
  std::string function;
  if (yielded.front()->is_generic || yielded.back()->is_generic || dice_.chance(60)) {
    function = "func" + iterator(yielded, assigns ? variables : std::vector<Operand>());
  } else {
    function = fresh("each") + suffix_;
    declarations_ +=
        at_package_level([&] { return fill("$1func $2$3\n", {pragma(), function, iterator(yielded)}); });
  }
  std::string inside = "\n";
  if (assigns) {
    for (const Operand& variable : std::exchange(variables, {})) inside += observe(variable, 2);
  }
  inside += loop_body(variables).substr(1);
  // Go's compiler assigns the first variable before it evaluates the operands of the second, against the
  // specification. So the second's address is taken beforehand, unless it is only a name.
  if (assigns && names.size() == 2 && names[1].find_first_of("*[") != std::string::npos) {
    return fill("{ second := &$2; for $1, *second = range $3 {$4} }\n",
                {names[0], names[1], function, inside});
  }
  return fill("for $1 $2 range $3 {$4}\n", {with_commas(names), assigns ? "=" : ":=", function, inside});
}

std::string Generator::deferral() {
  if (dice_.chance(50)) return fill("defer $1\n", {call(callee())});
  return fill("defer func$1()\n", {function_text(types_.function({}, {}), dice_.between(1, 2))});
}

// A statement that panics, or may.
std::string Generator::failure(const Type* thrown) {
  const Type* slice = known_type(Kind::slice);
  const Type* any = known_type(Kind::any);
  const auto panic = [&] { return fill("panic($1)\n", {value(thrown, 2)}); };
  return choose({
      {4, panic},
      {2, [&] { return fill("func() {\n$1$2}()\n", {deferral(), panic()}); }},
      {1, [&] { return fill("for range func$1 {\n$2}\n", {iterator({thrown}), panic()}); }},
      {1, [&] { return note(fill("77/($1&1)", {number(1)})); }},
      {1,
       [&] {
         return declare({thrown}, fill("*pick($1, nil, $2)", {condition(0), construct_pointer(thrown, 1)}));
       }},
      {slice ? 1 : 0,
       [&] { return declare({slice->element}, fill("$1[$2%4]", {value(slice, 1), number(0)})); }},
      {any ? 1 : 0, [&] { return declare({thrown}, fill("$1.($2)", {value(any, 1), thrown->name})); }},
  });
}

std::string Generator::recovery() {
  // An interface would also match the runtime's own errors.
  const Type* thrown = type_at_hand();
  if (thrown->is_interface() || thrown->is_generic) thrown = types_.pointer(pool_[0]);
  const Body outer = body_;
  body_.results = {};
  body_.is_in_loop = false;
  ++body_.nesting;
  const Operand caught{fresh("v"), thrown};
  const std::string text =
      fill("func() {\ndefer func() { if $1, ok := recover().($2); ok {\n$3$4} }()\n$5$6$7}()\n",
           {caught.text, thrown->name, scribble(), block(1, {caught}).substr(1), statements(dice_.below(3)),
            failure(thrown), note("1")});
  const bool may_recurse = body_.may_recurse;
  body_ = outer;
  body_.may_recurse = may_recurse;
  return text;
}

// Exchanges the value that a channel holds.
std::string Generator::channel_statement() {
  const Type* type = known_type(Kind::channel);
  const char* exchange = dice_.one_of({
      "old := <-c; c <- v",
      "old, _ := <-c; select { case c <- v: default: }",
      "old := v; for range 2 { select { case old = <-c: case c <- v: } }",
  });
  return declare({type->element},
                 fill("func(c $1, v $2) $2 { $3; return old }($4)",
                      {type->name, type->element->name, exchange, values({type, type->element}, 1)}));
}

std::string Generator::goroutine() {
  const Type* type = type_at_hand();
  if (dice_.chance(35)) {
    // The sender has its values before it starts, and so shares nothing with the loop.
    const Operand received{fresh("v"), type};
    return fill("for $1 := range send[$2]($3) {$4}\n",
                {received.text, type->name, values({type, type}, 1), loop_body({received})});
  }
  const std::string done = fresh("done");
  const Type* signature = types_.function({type}, {});
  const std::string opening = fill("defer close($1); ", {done});
  return fill("{ $1 := make(chan bool); go $2; <-$1 }\n",
              {done, call({"func" + function_text(signature, dice_.between(1, 3), opening), signature})});
}

}  // namespace vole::random
