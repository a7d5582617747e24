// Underlying types, and the type sets of interfaces (specification: "General interfaces").
#include "types/type_system.h"

namespace vole::types {

const InterfaceMethod* TypeSet::find(std::string_view name, const Package* package) const {
  for (const InterfaceMethod& method : std::ranges::equal_range(methods, name, {}, &InterfaceMethod::name)) {
    if (same_name(method.name, method.package, name, package)) return &method;
  }
  return nullptr;
}

const Type* TypeSystem::underlying_of(const Named& named) {
  const Named& origin = *named.origin;
  if (!origin.known_underlying) resolver_.resolve_underlying(origin);
  if (origin.is_circular || !origin.known_underlying) return invalid_type();
  if (!named.known_underlying) {
    named.known_underlying =
        substitute(origin.known_underlying, origin.type_parameters, named.type_arguments);
  }
  return named.known_underlying;
}

const Type* TypeSystem::finite_underlying(const Type* type) {
  if (const Named* named = type->as<Named>()) resolver_.check_finite(*named->origin);
  return underlying(type);
}

const Type* TypeSystem::constraint_of(const TypeParameter& parameter) {
  if (!parameter.constraint && parameter.owner) resolver_.resolve_constraints(*parameter.owner);
  return parameter.constraint ? parameter.constraint : invalid_type();
}

const TypeSet& TypeSystem::type_set(const Interface& interface) {
  if (interface.type_set) return *interface.type_set;
  // Stored first, so that an interface that embeds itself comes to an end.
  auto* stored = arena_.make<TypeSet>();
  interface.type_set = stored;

  TypeSet set{.methods = interface.declared_methods, .comparable = interface.is_comparable};
  std::ranges::stable_sort(set.methods, {}, &InterfaceMethod::name);
  for (const Type* element : interface.embedded) intersect(set, type_set_of_element(element));
  if (set.comparable && set.restricted) {
    std::erase_if(set.terms, [&](const Term& term) { return !comparable(term.type, true); });
    set.comparable = false;
  }
  return *stored = std::move(set);
}

const TypeSet& TypeSystem::type_set(const TypeParameter& parameter) {
  if (parameter.type_set) return *parameter.type_set;
  const Type* constraint = constraint_of(parameter);
  const Interface* interface = finite_underlying(constraint)->as<Interface>();
  const TypeSet* set =
      interface ? &type_set(*interface) : arena_.make<TypeSet>(type_set_of_element(constraint));
  if (parameter.constraint) parameter.type_set = set;
  return *set;
}

TypeSet TypeSystem::type_set_of_element(const Type* element) {
  if (const Union* alternatives = element->as<Union>()) return type_set_of_union(*alternatives);
  const Type* structure = finite_underlying(element);
  if (const Interface* interface = structure->as<Interface>()) return type_set(*interface);
  if (is_invalid(structure) || is_type_parameter(structure)) return {.has_invalid = true};
  return {.restricted = true, .terms = {{element}}};
}

TypeSet TypeSystem::type_set_of_union(const Union& alternatives) {
  TypeSet set{.restricted = true};
  const auto add = [&](const Term& term) {
    if (covers(set.terms, {term})) return;
    std::erase_if(set.terms, [&](const Term& earlier) { return includes(term, earlier); });
    set.terms.push_back(term);
  };
  for (const Term& term : alternatives.terms) {
    const TypeSet part = type_set_of_element(term.type);
    if (!part.restricted) return {.has_invalid = part.has_invalid};
    for (const Term& each : part.terms) add({each.type, each.tilde || term.tilde});
  }
  return set;
}

void TypeSystem::intersect(TypeSet& set, const TypeSet& other) {
  for (const InterfaceMethod& method : other.methods) {
    if (set.find(method.name, method.package)) continue;
    set.methods.insert(std::ranges::upper_bound(set.methods, method.name, {}, &InterfaceMethod::name),
                       method);
  }
  set.comparable |= other.comparable;
  set.has_invalid |= other.has_invalid;
  if (!other.restricted) return;
  if (!std::exchange(set.restricted, true)) {
    set.terms = other.terms;
    return;
  }
  // Two terms are disjoint unless one includes the other.
  std::vector<Term> shared;
  for (const Term& a : set.terms) {
    for (const Term& b : other.terms) {
      if (includes(a, b)) {
        shared.push_back(b);
      } else if (includes(b, a)) {
        shared.push_back(a);
      }
    }
  }
  set.terms = std::move(shared);
}

bool TypeSystem::includes(const Term& outer, const Term& inner) {
  if (outer.tilde) return identical(underlying(outer.type), underlying(inner.type));
  return !inner.tilde && identical(outer.type, inner.type);
}

bool TypeSystem::covers(const std::vector<Term>& outer, const std::vector<Term>& inner) {
  return std::ranges::all_of(inner, [&](const Term& term) {
    return std::ranges::any_of(outer, [&](const Term& candidate) { return includes(candidate, term); });
  });
}

const Type* TypeSystem::common_underlying(const Type* type) {
  if (!is_type_parameter(type)) return underlying(type);
  const Type* shared = nullptr;
  const bool agree = every_underlying(type, [&](const Type* each) {
    if (!shared) shared = each;
    const Chan* a = shared->as<Chan>();
    const Chan* b = each->as<Chan>();
    if (!a || !b || a->direction == b->direction) return identical(shared, each);
    // Channels may differ in direction, as long as one direction is open in all.
    if (a->direction == syntax::ChanDirection::both) {
      shared = b;
    } else if (b->direction != syntax::ChanDirection::both) {
      return false;
    }
    return identical(a->element, b->element);
  });
  return agree ? shared : nullptr;
}

bool TypeSystem::all_are(const Type* type, Traits traits) {
  return every_underlying(type, [&](const Type* each) { return has_trait(each, traits); });
}

bool TypeSystem::is_slice_of(const Type* type, Kind element) {
  const Slice* slice = underlying(type)->as<Slice>();
  return slice && underlying(slice->element)->kind == element;
}

bool TypeSystem::has_nil(const Type* type) {
  return every_underlying(type, [](const Type* each) {
    switch (each->kind) {
      case Kind::unsafe_pointer:
      case Kind::slice:
      case Kind::pointer:
      case Kind::signature:
      case Kind::interface:
      case Kind::map:
      case Kind::chan: return true;
      default: return false;
    }
  });
}

}  // namespace vole::types
