// Identity, assignability, convertibility, comparability, and implementing an interface.
#include "types/type_system.h"

namespace vole::types {

bool TypeSystem::identical(const Type* a, const Type* b, bool ignore_tags) {
  if (a == b) return true;
  if (a->kind != b->kind) return false;
  const auto same = [&](const Type* x, const Type* y) { return identical(x, y, ignore_tags); };
  switch (a->kind) {
    case Kind::array:
      return a->as<Array>()->length == b->as<Array>()->length &&
             same(a->as<Array>()->element, b->as<Array>()->element);
    case Kind::slice: return same(a->as<Slice>()->element, b->as<Slice>()->element);
    case Kind::pointer: return same(a->as<Pointer>()->element, b->as<Pointer>()->element);
    case Kind::map:
      return same(a->as<Map>()->key, b->as<Map>()->key) && same(a->as<Map>()->element, b->as<Map>()->element);
    case Kind::chan:
      return a->as<Chan>()->direction == b->as<Chan>()->direction &&
             same(a->as<Chan>()->element, b->as<Chan>()->element);
    case Kind::struct_: return identical_structs(*a->as<Struct>(), *b->as<Struct>(), ignore_tags);
    case Kind::interface: return identical_interfaces(*a->as<Interface>(), *b->as<Interface>(), ignore_tags);
    case Kind::signature: {
      const Signature& x = *a->as<Signature>();
      const Signature& y = *b->as<Signature>();
      return x.variadic == y.variadic && identical_lists(x.parameters, y.parameters, ignore_tags) &&
             identical_lists(x.results, y.results, ignore_tags);
    }
    case Kind::named:
      return a->as<Named>()->origin == b->as<Named>()->origin &&
             identical_lists(a->as<Named>()->type_arguments, b->as<Named>()->type_arguments, false);
    default: return is_basic(a);
  }
}

bool TypeSystem::identical_lists(const Types& a, const Types& b, bool ignore_tags) {
  return std::ranges::equal(a, b, [&](const Type* x, const Type* y) { return identical(x, y, ignore_tags); });
}

bool TypeSystem::identical_structs(const Struct& a, const Struct& b, bool ignore_tags) {
  std::pair<const Type*, const Type*> previous;
  return std::ranges::equal(a.fields, b.fields, [&](const Field& x, const Field& y) {
    const std::pair current(x.type, y.type);
    return x.embedded == y.embedded && same_name(x.name, x.package, y.name, y.package) &&
           (ignore_tags || x.tag == y.tag) &&
           (std::exchange(previous, current) == current || identical(x.type, y.type, ignore_tags));
  });
}

bool TypeSystem::identical_interfaces(const Interface& a, const Interface& b, bool ignore_tags) {
  const TypeSet& x = type_set(a);
  const TypeSet& y = type_set(b);
  if (x.methods.size() != y.methods.size() || x.restricted != y.restricted || x.comparable != y.comparable ||
      !covers(x.terms, y.terms) || !covers(y.terms, x.terms)) {
    return false;
  }
  // Through embedding, a method's signature can mention the very literal that has the method.
  if (std::ranges::count(assumed_identical_, std::pair(&a, &b)) > 0) return true;
  assumed_identical_.emplace_back(&a, &b);
  const bool result = std::ranges::all_of(x.methods, [&](const InterfaceMethod& method) {
    const InterfaceMethod* other = y.find(method.name, method.package);
    return other && identical(method.signature, other->signature, ignore_tags);
  });
  assumed_identical_.pop_back();
  return result;
}

bool TypeSystem::assignable(const Type* from, const Type* to, std::string* why) {
  if (identical(from, to)) return true;
  const Type* source = underlying(from);
  const Type* target = underlying(to);
  if (is_invalid(source) || is_invalid(target)) return true;
  const bool one_is_literal = !has_name(from) || !has_name(to);
  if (one_is_literal && identical(source, target)) return true;
  if (target->kind == Kind::interface) return implements(from, to, why);

  const Chan* source_chan = source->as<Chan>();
  const Chan* target_chan = target->as<Chan>();
  if (source_chan && target_chan) {
    return one_is_literal && source_chan->direction == syntax::ChanDirection::both &&
           identical(source_chan->element, target_chan->element);
  }
  if (is_type_parameter(to) && !has_name(from)) {
    return every_type(to, [&](const Type* each) { return assignable(from, each); });
  }
  if (is_type_parameter(from) && !has_name(to)) {
    return every_type(from, [&](const Type* each) { return assignable(each, to); });
  }
  if (why && source->kind == Kind::interface && implements(to, from)) *why = "need type assertion";
  return false;
}

bool TypeSystem::convertible(const Type* from, const Type* to, std::string* why) {
  if (assignable(from, to, why)) return true;
  if (is_type_parameter(from))
    return every_type(from, [&](const Type* each) { return convertible(each, to); });
  if (is_type_parameter(to)) return every_type(to, [&](const Type* each) { return convertible(from, each); });

  const Type* source = underlying(from);
  const Type* target = underlying(to);
  if (identical(source, target, true)) return true;
  if (from->kind == Kind::pointer && to->kind == Kind::pointer) {
    return identical(underlying(from->as<Pointer>()->element), underlying(to->as<Pointer>()->element), true);
  }
  for (const Traits family : {Traits{trait::integer | trait::floating}, trait::complex}) {
    if (has_trait(source, family) && has_trait(target, family)) return true;
  }
  const auto is_text_slice = [&](const Type* type) {
    return is_slice_of(type, Kind::uint8) || is_slice_of(type, Kind::int32);
  };
  if (has_trait(target, trait::string)) return has_trait(source, trait::integer) || is_text_slice(source);
  if (has_trait(source, trait::string)) return is_text_slice(target);

  const auto is_address = [](const Type* type) {
    return type->kind == Kind::pointer || type->kind == Kind::uintptr;
  };
  if (source->kind == Kind::unsafe_pointer) return is_address(target);
  if (target->kind == Kind::unsafe_pointer) return is_address(source);

  const Slice* slice = source->as<Slice>();
  if (const Pointer* pointer = target->as<Pointer>()) target = underlying(pointer->element);
  return slice && target->kind == Kind::array && identical(slice->element, target->as<Array>()->element);
}

bool TypeSystem::comparable(const Type* type, bool strictly) {
  const Type* structure = finite_underlying(type);
  switch (structure->kind) {
    case Kind::untyped_nil:
    case Kind::slice:
    case Kind::map:
    case Kind::signature: return false;
    case Kind::interface: return !strictly;
    case Kind::array: return comparable(structure->as<Array>()->element, strictly);
    case Kind::struct_: {
      const Struct& fields = *structure->as<Struct>();
      if (fields.known_comparable && !strictly) return true;
      const bool result = std::ranges::all_of(components_of(structure),
                                              [&](const Type* field) { return comparable(field, strictly); });
      fields.known_comparable |= result;
      return result;
    }
    case Kind::type_parameter: {
      const TypeSet& set = type_set(*structure->as<TypeParameter>());
      if (set.comparable || set.has_invalid) return true;
      // The parameter may occur in its own terms, as in [P ~[1]P].
      if (std::ranges::count(assumed_comparable_, structure) > 0) return true;
      assumed_comparable_.push_back(structure);
      const bool result = every_type(structure, [&](const Type* each) { return comparable(each, true); });
      assumed_comparable_.pop_back();
      return result;
    }
    default: return true;
  }
}

bool TypeSystem::implements(const Type* type, const Type* interface, std::string* why) {
  return satisfies(type, interface, true, why);
}

bool TypeSystem::satisfies(const Type* type, const Type* constraint, bool strictly, std::string* why) {
  if (is_invalid(underlying(type))) return true;
  const Interface* interface = finite_underlying(constraint)->as<Interface>();
  const TypeSet implied = interface ? TypeSet() : type_set_of_element(constraint);
  const TypeSet& wanted = interface ? type_set(*interface) : implied;

  if (const TypeParameter* parameter = type->as<TypeParameter>()) {
    const TypeSet& own = type_set(*parameter);
    if (own.has_invalid || (own.restricted && own.terms.empty())) return true;
  }
  if (!has_methods(type, wanted, why)) return false;
  if (wanted.restricted) return has_only_types_of(type, wanted, why);
  if (!wanted.comparable || comparable(type, strictly)) return true;
  if (why) *why = to_string(type) + (comparable(type) ? " is not strictly comparable" : " is not comparable");
  return false;
}

bool TypeSystem::has_only_types_of(const Type* type, const TypeSet& wanted, std::string* why) {
  if (const TypeParameter* parameter = type->as<TypeParameter>()) {
    const TypeSet& own = type_set(*parameter);
    return own.restricted && covers(wanted.terms, own.terms);
  }
  if (covers(wanted.terms, {{type}})) return true;
  if (why && wanted.terms.empty()) *why = "the constraint's type set is empty";
  if (why && covers(wanted.terms, {{underlying(type)}})) {
    *why = "the constraint lacks a ~ before " + to_string(underlying(type));
  }
  return false;
}

}  // namespace vole::types
