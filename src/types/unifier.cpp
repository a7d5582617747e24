#include "types/unifier.h"

#include <numeric>

namespace vole::types {
namespace {

// Equations such as P = []P, met again and again, would otherwise never end.
constexpr int max_depth = 200;

bool is_defined(const Type* type) { return type->kind == Kind::named; }

}  // namespace

Unifier::Unifier(TypeSystem& types, TypeParameters unknowns, bool matches_methods)
    : types_(types),
      unknowns_(std::move(unknowns)),
      groups_(unknowns_.size()),
      solutions_(unknowns_.size()),
      matches_methods_(matches_methods) {
  std::iota(groups_.begin(), groups_.end(), 0);
}

std::optional<size_t> Unifier::index_of(const Type* type) const {
  if (!is_type_parameter(type)) return std::nullopt;
  const auto found = std::ranges::find(unknowns_, type);
  return found == unknowns_.end() ? std::nullopt : std::optional<size_t>(found - unknowns_.begin());
}

Types Unifier::solutions() const {
  Types all;
  all.reserve(groups_.size());
  for (const size_t group : groups_) all.push_back(solutions_[group]);
  return all;
}

bool Unifier::unify(const Type* a, const Type* b, Match match) {
  if (a == b) return true;
  if (depth_ == max_depth) return false;
  ++depth_;
  const bool result = unify_step(a, b, match);
  --depth_;
  return result;
}

bool Unifier::unify_step(const Type* a, const Type* b, Match match) {
  const std::optional<size_t> a_index = index_of(a);
  const std::optional<size_t> b_index = index_of(b);
  if (a_index && b_index) return join(*a_index, *b_index, match);
  if (a_index) return unify_unknown(*a_index, b, match);
  if (b_index) return unify_unknown(*b_index, a, match);

  if (match != Match::exact && matches_methods_) {
    const Interface* a_interface = types_.underlying(a)->as<Interface>();
    const Interface* b_interface = types_.underlying(b)->as<Interface>();
    if (a_interface && b_interface) return unify_interfaces(*a_interface, *b_interface, match);
    if (a_interface) return unify_methods(*a_interface, b);
    if (b_interface) return unify_methods(*b_interface, a);
  }

  // A type parameter of the enclosing function stands for whatever its types have in common.
  if (is_type_parameter(b)) std::swap(a, b);
  if (is_type_parameter(a)) {
    const Type* shared = types_.common_underlying(a);
    return shared && unify(shared, b, Match::assignable);
  }
  if (match != Match::exact) {
    if (is_defined(a) && !has_name(b)) a = types_.underlying(a);
    if (is_defined(b) && !has_name(a)) b = types_.underlying(b);
  }
  return unify_structure(a, b, match);
}

bool Unifier::join(size_t a, size_t b, Match match) {
  if (groups_[a] == groups_[b]) return true;
  if (solution(a) && solution(b)) return unify_unknown(a, solution(b), match);
  if (!solution(a)) std::swap(a, b);
  std::ranges::replace(groups_, size_t{groups_[b]}, size_t{groups_[a]});
  return true;
}

bool Unifier::unify_unknown(size_t index, const Type* type, Match match) {
  const Type* known = solution(index);
  if (!known) {
    solve(index, type);
    return true;
  }
  if (!unify(known, type, match)) return false;

  // The answer must not depend on the order of the arguments, so the choice between the two is fixed.
  const Interface* known_interface = types_.underlying(known)->as<Interface>();
  const Interface* interface = types_.underlying(type)->as<Interface>();
  if ((known_interface == nullptr) != (interface == nullptr)) return false;
  if (interface) {
    if (is_defined(known) && is_defined(type)) return types_.identical(known, type);
    if (types_.type_set(*known_interface).methods.size() != types_.type_set(*interface).methods.size()) {
      return false;
    }
  }
  if (match == Match::exact || is_defined(known)) return true;
  const Chan* chan = type->as<Chan>();
  if (is_defined(type) || (chan && chan->direction != syntax::ChanDirection::both)) solve(index, type);
  return true;
}

bool Unifier::unify_interfaces(const Interface& a, const Interface& b, Match match) {
  const TypeSet* fewer = &types_.type_set(a);
  const TypeSet* more = &types_.type_set(b);
  if (fewer->methods.size() > more->methods.size()) std::swap(fewer, more);
  if (match == Match::exact && fewer->methods.size() != more->methods.size()) return false;
  if (std::ranges::count(assumed_equal_, std::pair(&a, &b)) > 0) return true;

  assumed_equal_.emplace_back(&a, &b);
  const bool result = std::ranges::all_of(fewer->methods, [&](const InterfaceMethod& method) {
    const InterfaceMethod* other = more->find(method.name, method.package);
    return other && unify(method.signature, other->signature, Match::exact);
  });
  assumed_equal_.pop_back();
  return result;
}

bool Unifier::unify_methods(const Interface& interface, const Type* type) {
  return std::ranges::all_of(types_.type_set(interface).methods, [&](const InterfaceMethod& method) {
    const Member member = types_.find_member(type, method.name, method.package);
    return member.found == Member::Found::method && unify(method.signature, member.type, Match::exact);
  });
}

bool Unifier::unify_structure(const Type* a, const Type* b, Match match) {
  if (a->kind != b->kind) return false;
  const Match inner = match == Match::loose ? Match::loose : Match::exact;
  switch (a->kind) {
    case Kind::array:
      if (a->as<Array>()->length != b->as<Array>()->length) return false;
      break;
    case Kind::chan:
      if (match == Match::exact && a->as<Chan>()->direction != b->as<Chan>()->direction) return false;
      break;
    case Kind::signature:
      if (a->as<Signature>()->variadic != b->as<Signature>()->variadic ||
          a->as<Signature>()->parameters.size() != b->as<Signature>()->parameters.size()) {
        return false;
      }
      break;
    case Kind::named:
      return a->as<Named>()->origin == b->as<Named>()->origin &&
             unify_lists(components_of(a), components_of(b), match);
    case Kind::struct_:
      return std::ranges::equal(
          a->as<Struct>()->fields, b->as<Struct>()->fields, [&](const Field& x, const Field& y) {
            return x.embedded == y.embedded && x.tag == y.tag &&
                   same_name(x.name, x.package, y.name, y.package) && unify(x.type, y.type, inner);
          });
    case Kind::interface: return unify_interfaces(*a->as<Interface>(), *b->as<Interface>(), Match::exact);
    default: break;
  }
  return unify_lists(components_of(a), components_of(b), inner);
}

bool Unifier::unify_lists(const Types& a, const Types& b, Match match) {
  return std::ranges::equal(a, b, [&](const Type* x, const Type* y) { return unify(x, y, match); });
}

}  // namespace vole::types
