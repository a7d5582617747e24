// Functions and package-level declarations. Most are made when an expression first has a use for them.
#include <utility>

#include "generator.h"

namespace vole::random {

Generator::Generator(uint64_t seed, bool may_reflect)
    : dice_(seed), suffix_("_" + std::to_string(seed)), style_(choose_style(may_reflect)), types_(suffix_) {}

Generator::Style Generator::choose_style(bool may_reflect) {
  const bool unsafe = dice_.chance(may_reflect ? 70 : 35);
  return {.unsafe = unsafe,
          .header = may_reflect && unsafe && dice_.chance(60),
          .reflect = may_reflect && unsafe && dice_.chance(50),
          .goroutines = dice_.chance(20),
          .maps = dice_.chance(20),
          .defers = dice_.chance(30),
          .generics = dice_.chance(30),
          .iterators = dice_.chance(30),
          .interfaces = dice_.chance(40),
          .large = dice_.chance(35),
          .collects = dice_.chance(50),
          .twin_percent = dice_.one_of({0, 40, 90}),
          .function_weight = dice_.one_of({1, 5, 12}),
          .detour_percent = dice_.one_of({0, 8, 20}) + (unsafe ? 8 : 0),
          .converts_in_functions = dice_.chance(70)};
}

// The parameters, results and body of a function, which sees the locals that are now in scope. With a
// negative count it is as short as can be.
std::string Generator::function_text(const Type* signature, int count, const std::string& opening) {
  const Body outer = body_;
  body_.results = signature->results;
  body_.is_function = true;
  body_.is_in_loop = body_.may_recurse = false;
  ++body_.nesting;

  std::vector<std::string> parameters;
  for (const Type* type : signature->parameters) {
    body_.locals.push_back({fresh("p"), type});
    parameters.push_back(body_.locals.back().text + " " + type->name);
  }
  std::string text;
  std::vector<std::string> results;
  const bool names_results = count > 0 && dice_.chance(style_.defers ? 60 : 15);
  for (const Type* type : signature->results) {
    const std::string name = names_results ? fresh("r") : "";
    results.push_back(fill("$1 $2", {name, type->name}));
    if (!names_results) continue;
    text += fill("$1 = $2\n", {name, value(type, 0)});
    body_.locals.push_back({name, type});
  }

  const size_t at_entry = body_.locals.size();
  std::string inside;
  for (size_t i = 0; i < parameters.size() && count >= 0 && statements_left_ > 0; ++i) {
    const Operand parameter = body_.locals[outer.locals.size() + i];
    if (parameter.type->has_pointers && dice_.chance(30)) inside += keeping(parameter);
  }
  inside += statements(count);
  for (size_t i = outer.locals.size(); i < body_.locals.size() && count >= 0; ++i) {
    if (i >= at_entry || dice_.chance(50)) inside += observe(Operand(body_.locals[i]), 2);
  }
  // A closure in a result may have another in its own, so each one counts as a statement.
  const int depth = count < 0 || statements_left_-- <= 0 ? 0 : 2;
  if (!results.empty()) inside += fill("return $1\n", {values(signature->results, depth)});
  if (body_.may_recurse) {
    body_.locals.resize(at_entry);
    text += fill("if calls$1++; calls$1 > 40 { return $2 }\n", {suffix_, values(signature->results, 0)});
  }
  body_ = outer;
  return fill(results.empty() ? "($1) { $3\n$4$5}" : "($1) ($2) { $3\n$4$5}",
              {with_commas(parameters), with_commas(results), opening, text, inside});
}

std::string Generator::at_package_level(const std::function<std::string()>& write) {
  Body outer = std::exchange(body_, {});
  std::string text = write();
  body_ = std::move(outer);
  return text;
}

// A frame that is inlined lives on in its caller's, where a dangling pointer may go unnoticed.
std::string Generator::pragma() { return dice_.chance(60) ? "//go:noinline\n" : ""; }

Generator::Operand Generator::add_global(const Type* type) {
  const std::string name = fresh("g") + suffix_;
  const int depth = statements_left_ > 0 && globals_.size() < 8 ? dice_.one_of({-1, 1, 2}) : -1;
  declarations_ += at_package_level([&] { return fill("var $1 = $2\n", {name, value(type, depth)}); });
  return globals_.emplace_back(Operand{name, type});
}

void Generator::add_global_alias() {
  const Operand other = alias(some_variable());
  globals_.push_back({fresh("g") + suffix_, other.type});
  declarations_ += fill("var $1 = $2\n", {globals_.back().text, other.text});
}

void Generator::add_globals_from_call() {
  const Operand function = callee();
  const std::string text = call(function);
  std::vector<std::string> names;
  for (const Type* type : function.type->results) {
    names.push_back(fresh("g") + suffix_);
    globals_.push_back({names.back(), type});
  }
  declarations_ +=
      fill(names.empty() ? "func init() {\n$2\n}\n" : "var $1 = $2\n", {with_commas(names), text});
}

Generator::Operand Generator::add_function(const Type* signature, int count) {
  const Operand function{fresh("f") + suffix_, signature};
  declarations_ += at_package_level([&] {
    body_.self = function;
    return fill("$1func $2$3\n", {pragma(), function.text, function_text(signature, count)});
  });
  return functions_.emplace_back(function);
}

void Generator::add_generic_function() {
  const auto some_wrapping = [&] {
    return dice_.one_of({Wrapping::itself, Wrapping::pointer, Wrapping::pointer, Wrapping::slice,
                         Wrapping::array, Wrapping::box, Wrapping::function});
  };
  const GenericFunction function{fresh("f") + suffix_, {Wrapping::itself, some_wrapping()}, some_wrapping()};
  const Type* parameter = types_.parameter();
  declarations_ += at_package_level([&] {
    return fill("$1func $2[$3 any]$4\n", {pragma(), function.name, parameter->name,
                                          function_text(instantiate(function, parameter), 3)});
  });
  generic_functions_.push_back(function);
}

// A type that has the interface's method: its own, or one promoted from an embedded field.
const Type* Generator::implementer(const Type* interface) {
  const TypeList known = implementers_[interface];
  if (!known.empty() && (known.size() >= 3 || statements_left_ <= 0 || dice_.chance(60)))
    return dice_.one_of(known);
  const Type* type = nullptr;
  if (!known.empty() && dice_.chance(35)) {
    const Type* inner = dice_.one_of(known);
    const std::string& field = (inner->is_named ? inner : inner->element)->name;
    type = types_.named(types_.structure({{types_.field_name(0), pool_[0]}, {field, inner, "", true}}));
    if (dice_.chance(40)) type = types_.pointer(type);
  } else {
    // Only a type from before the interface is sure not to need a value of it.
    size_t before = 0;
    while (pool_[before] != interface) ++before;
    const Type* held = pool_[dice_.below(before)];
    const bool may_have_methods = held->is(Kind::integer) || held->is(Kind::slice) || held->is(Kind::array) ||
                                  held->is(Kind::structure) || held->is(Kind::function) ||
                                  held->is(Kind::map);
    type = types_.named(may_have_methods ? held : types_.structure({{types_.field_name(0), held}}));
    if (dice_.chance(50)) type = types_.pointer(type);
    declarations_ += at_package_level([&] {
      body_.locals.push_back({"self", type});
      return fill("$1func (self $2) $3$4\n", {pragma(), type->name, interface->method,
                                              function_text(interface->element, dice_.between(0, 2))});
    });
  }
  implementers_[interface].push_back(type);
  return type;
}

// Calls the functions, and then looks at what they left behind once their frames are overwritten.
std::string Generator::entry(const std::vector<Operand>& functions) {
  body_.is_function = true;
  statements_left_ = 0;
  std::string start = fill("calls$1 = 0\n", {suffix_});
  for (const Operand& function : functions) start += call_statement(function);
  for (const Operand& variable : std::exchange(body_.locals, {})) start += observe(variable, 2);
  declarations_ += fill("//go:noinline\nfunc start$1() {\n$2}\n", {suffix_, start});

  std::string text = fill("start$1()\n$2", {suffix_, scribble()});
  if (style_.collects) text += "collect()\n";
  for (const Operand& global : std::vector(globals_)) {
    if (global.type->is(Kind::function)) text += call_statement(global);
    if (global.type->is(Kind::interface))
      text += call_statement({global.text + "." + global.type->method, global.type->element});
  }
  for (const Operand& variable : std::vector(body_.locals)) text += observe(variable, 2);
  for (const Operand& variable : std::vector(globals_)) text += observe(variable, 4);
  return fill("//go:noinline\nfunc run$1() {\n$2println(\"$3\", hash$1, total$1)\n}\n",
              {suffix_, text, suffix_.substr(1)});
}

std::string Generator::program() {
  invent_types();
  statements_left_ = 3;
  for (int count = dice_.between(1, 3); count > 0; --count) add_global(earlier_type());
  if (dice_.chance(50)) add_global_alias();
  if (style_.generics) {
    statements_left_ = 3;
    add_generic_function();
  }
  if (dice_.chance(45)) {
    statements_left_ = 5;
    if (dice_.chance(60)) {
      add_globals_from_call();
    } else {
      declarations_ += fill("func init$1\n", {function_text(types_.function({}, {}), 4)});
    }
    add_global(earlier_type());
  }
  std::vector<Operand> functions;
  for (int count = dice_.between(1, 2); count > 0; --count) {
    statements_left_ = 8;
    const Type* signature = dice_.chance(50) ? invent_signature() : types_.function({}, {});
    functions.push_back(add_function(signature, dice_.between(3, 5)));
  }
  const std::string run = entry(functions);
  return fill("var hash$1, total$1, calls$1 uint32\n$2$3$4",
              {suffix_, types_.declarations(), declarations_, run});
}

}  // namespace vole::random
