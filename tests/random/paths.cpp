// Expressions that start at a variable and go through its fields, elements and pointers.
#include <algorithm>

#include "generator.h"

namespace vole::random {
namespace {

constexpr int longest_path = 3;

}  // namespace

std::vector<Generator::Step> Generator::steps(const Type* type) {
  using Way = Step::Way;
  std::vector<Step> found;
  switch (type->kind) {
    case Kind::pointer:
    case Kind::slice:
    case Kind::link:
    case Kind::raw:
    case Kind::address: return {{Way::through, type->element}};
    case Kind::array: return {{Way::inside, type->element}};
    case Kind::map:
    case Kind::channel: return {{Way::copied, type->element}};
    case Kind::structure:
      for (size_t i = 0; i < type->fields.size(); ++i)
        found.push_back({Way::inside, type->fields[i].type, i});
      return found;
    case Kind::any:
      for (const Type* member : type->members) found.push_back({Way::copied, member});
      return found;
    case Kind::interface:
      for (const Type* member : implementers_[type]) found.push_back({Way::copied, member});
      return found;
    default: return {};
  }
}

bool Generator::reaches(const Type* from, bool is_addressable, const Goal& goal, int most_steps) {
  if (from == goal.type && (is_addressable || !goal.is_place)) return true;
  return most_steps > 0 && std::ranges::any_of(steps(from), [&](const Step& step) {
           return (step.way == Step::Way::inside || !goal.is_inside_only) &&
                  reaches(step.to, step.is_addressable(is_addressable), goal, most_steps - 1);
         });
}

std::optional<std::string> Generator::path_among(const std::vector<Operand>& variables, const Goal& goal,
                                                 int depth) {
  std::optional<Operand> at;
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable) {
    if (!reaches(variable->type, true, goal, longest_path)) continue;
    at = *variable;
    if (dice_.chance(55)) break;
  }
  if (!at) return std::nullopt;
  for (int left = longest_path; !reaches(at->type, at->is_addressable, goal, 0); --left) {
    std::vector<Step> ways = steps(at->type);
    std::erase_if(ways, [&](const Step& step) {
      return (step.way != Step::Way::inside && goal.is_inside_only) ||
             !reaches(step.to, step.is_addressable(at->is_addressable), goal, left - 1);
    });
    at = take(*at, dice_.one_of(ways), goal.is_inside_only ? 0 : depth);
  }
  return at->text;
}

std::optional<std::string> Generator::path(const Goal& goal, int depth) {
  // These are copies, since a step may declare more variables.
  std::vector<Operand> first = body_.locals;
  std::vector<Operand> second = globals_;
  if (dice_.chance(25)) std::swap(first, second);
  if (std::optional<std::string> found = path_among(first, goal, depth)) return found;
  return path_among(second, goal, depth);
}

std::string Generator::select_field(const Operand& from, size_t index, int depth) {
  const Field& field = from.type->fields[index];
  if (from.type->is_box && from.is_addressable && dice_.chance(50)) return fill("(*$1.At())", {from.text});
  if (!style_.unsafe || !from.is_addressable || depth <= 0 || !dice_.chance(30))
    return from.text + "." + field.name;
  const char* form = dice_.one_of({"(*(*$2)(unsafe.Pointer(uintptr(unsafe.Pointer(&$1)) + $3)))",
                                   "(*(*$2)(unsafe.Add(unsafe.Pointer(&$1), $3)))"});
  if (index == 0 && dice_.chance(50)) form = "(*(*$2)(unsafe.Pointer(&$1)))";
  return fill(
      form, {from.text, field.type->name, fill("unsafe.Offsetof(($1{}).$2)", {from.type->name, field.name})});
}

// Mostly the first or the last, so that what is written is also read.
std::string Generator::select_element(const Operand& from, int depth) {
  const int length = from.type->length;
  const std::string index = depth > 0 && dice_.chance(20) ? fill("$1%$2", {number(0), std::to_string(length)})
                                                          : std::to_string(dice_.chance(65) ? 0 : length - 1);
  if (!style_.unsafe || !from.is_addressable || depth <= 0 || !dice_.chance(30))
    return fill("$1[$2]", {from.text, index});
  return fill(dice_.one_of({"(*(*$2)(unsafe.Pointer(uintptr(unsafe.Pointer(&$1)) + uintptr($3)*$4)))",
                            "(*(*$2)(unsafe.Add(unsafe.Pointer(&$1), uintptr($3)*$4)))"}),
              {from.text, from.type->element->name, index,
               fill("unsafe.Sizeof(*new($1))", {from.type->element->name})});
}

Generator::Operand Generator::take(const Operand& from, const Step& step, int depth) {
  std::string text = from.text;
  if (step.way != Step::Way::inside && depth > 0 && dice_.chance(style_.detour_percent))
    text = detour(text, from.type, depth - 1);
  const std::string& to = step.to->name;
  switch (from.type->kind) {
    case Kind::structure: text = select_field(from, step.field, depth); break;
    case Kind::array: text = select_element(from, depth); break;
    case Kind::pointer: text = fill("(*$1)", {text}); break;
    case Kind::slice:
      text = dice_.chance(80) ? text + "[0]" : fill("(*at($1, $2))", {text, depth > 0 ? number(0) : "1"});
      break;
    case Kind::map: text = fill("$1[$2]", {text, anchor_key(from.type->key)}); break;
    case Kind::channel: text = fill("peek($1)", {text}); break;
    case Kind::raw: text = fill("(*(*$2)($1))", {text, to}); break;
    case Kind::address: text = fill("(*(*$2)(unsafe.Pointer($1)))", {text, to}); break;
    case Kind::link: text = fill("(*either[$2]($1, new($3)))", {text, to, construct(step.to, -1)}); break;
    default: text = fill("as[$2]($1, $3)", {text, to, construct(step.to, -1)});
  }
  return {text, step.to, step.is_addressable(from.is_addressable)};
}

// Mostly a recent local.
Generator::Operand Generator::some_variable() {
  if (body_.locals.empty() || dice_.chance(25))
    return globals_.empty() ? add_global(earlier_type()) : dice_.one_of(globals_);
  return dice_.chance(35) ? body_.locals.back() : dice_.one_of(body_.locals);
}

// The whole, or a part that has pointers in it.
Generator::Operand Generator::some_part(Operand whole, int go_on_percent) {
  for (int left = longest_path; left > 0 && dice_.chance(go_on_percent); --left) {
    std::vector<Step> ways = steps(whole.type);
    std::erase_if(ways, [](const Step& step) { return !step.to->has_pointers; });
    if (ways.empty()) break;
    whole = take(whole, dice_.one_of(ways), 1);
  }
  return whole;
}

// Another way to get at some of what the variable holds, perhaps under another type.
Generator::Operand Generator::alias(Operand whole) {
  const bool is_global = std::ranges::count(globals_, whole.text, &Operand::text) > 0;
  if (is_global && style_.unsafe && dice_.chance(25)) {
    const Type* address = types_.unsafe_reference(Kind::address, whole.type);
    return {convert(address, fill("unsafe.Pointer(&$1)", {whole.text})), address};
  }
  Operand part = some_part(std::move(whole), 40);
  if (part.is_addressable && (!part.type->has_pointers || dice_.chance(15)))
    part = {fill("(&$1)", {part.text}), types_.pointer(part.type)};
  if (dice_.chance(style_.detour_percent)) part.text = detour(part.text, part.type, 1);
  if (const Type* twin = dice_.chance(style_.twin_percent / 2) ? some_twin(part.type) : nullptr)
    part = {convert(twin, part.text), twin};
  return part;
}

std::optional<Generator::Operand> Generator::scalar_place_in(Operand whole) {
  for (int left = 5; left > 0 && !steps(whole.type).empty(); --left)
    whole = take(whole, dice_.one_of(steps(whole.type)), 1);
  if (whole.type->is(Kind::integer) && whole.is_addressable) return whole;
  return std::nullopt;
}

std::string Generator::place(const Type* type, int depth) {
  if (std::optional<std::string> found = path({type, true}, depth)) return *found;
  if (!type->is_generic && statements_left_ > 0 && dice_.chance(80)) return add_global(type).text;
  return fill("(*new($1))", {value(type, depth - 1)});
}

std::string Generator::global_place(const Type* type, bool is_inside_only) {
  if (dice_.chance(85)) {
    const std::vector<Operand> globals = globals_;
    if (std::optional<std::string> found = path_among(globals, {type, true, is_inside_only}, 1))
      return *found;
  }
  return add_global(type).text;
}

// A uint32 made of about so many of the scalars that the operand leads to. Empty if it leads to none.
std::string Generator::digest(const Operand& operand, int leaves, int most_steps) {
  const Type* type = operand.type;
  switch (type->kind) {
    case Kind::integer: return fill(type->length == 8 ? "fold(uint64($1))" : "uint32($1)", {operand.text});
    case Kind::boolean: return fill("bit(bool($1))", {operand.text});
    case Kind::floating: return fill("uint32(int64($1*64))", {operand.text});
    case Kind::string: return fill("sum(string($1))", {operand.text});
    default: break;
  }
  std::vector<Step> ways = steps(type);
  if (ways.empty() || most_steps == 0) return "";
  if (type->is(Kind::array) && type->length > 1 && leaves > 1) {
    const auto at = [&](int index) {
      const std::string text = fill("$1[$2]", {operand.text, std::to_string(index)});
      return digest({text, type->element, operand.is_addressable}, leaves / 2, most_steps - 1);
    };
    const std::string first = at(0);
    const std::string last = at(type->length - 1);
    return first.empty() || last.empty() ? first + last : fill("($1 + 3*$2)", {first, last});
  }
  std::rotate(ways.begin(), ways.begin() + dice_.below(ways.size()), ways.end());
  if (type->is_interface() || type->is(Kind::link)) leaves = 1;
  const int share = std::max(1, leaves / static_cast<int>(ways.size()));
  std::string sum;
  for (const Step& step : ways) {
    if (leaves <= 0) break;
    const std::string part = digest(take(operand, step, 0), share, most_steps - 1);
    if (part.empty()) continue;
    sum = sum.empty() ? part : fill("($1*5 + $2)", {sum, part});
    leaves -= share;
  }
  return sum;
}

std::string Generator::observe(const Operand& operand, int leaves) {
  const std::string number = digest(operand, leaves);
  return number.empty() ? "" : note(number);
}

std::string Generator::note(const std::string& number) {
  return fill("hash$1 = hash$1*31 + $2\n", {suffix_, number});
}

}  // namespace vole::random
