// The specification's rules about types alone: no syntax, scopes or diagnostics.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/arena.h"
#include "types/basic.h"
#include "types/object.h"

namespace vole::types {

// The types that an interface stands for: those with all the methods that also match a term.
struct TypeSet {
  std::vector<InterfaceMethod> methods;  // Sorted by name.
  bool restricted = false;               // If false, any type matches and there are no terms.
  std::vector<Term> terms;
  bool comparable = false;   // Further limited to strictly comparable types.
  bool has_invalid = false;  // An element had an error, so there may be more methods.

  bool is_basic() const { return !restricted && !comparable; }
  const InterfaceMethod* find(std::string_view name, const Package* package) const;
};

// A field or method, as found by name.
struct Member {
  enum class Found : uint8_t { nothing, ambiguous, field, method };
  Found found = Found::nothing;
  std::vector<uint32_t> path;  // As in Selection.
  bool through_pointer = false;
  bool needs_pointer = false;  // The method has a pointer receiver and no pointer is on the path.
  bool met_invalid = false;    // The search met a type with an error, which might have had the member.
  const Type* type = nullptr;  // For a method, without the receiver.
  Object* method = nullptr;    // Null for a method of an interface.
};

struct Layout {
  // Larger sizes are all given as this one, so that sums and products cannot wrap.
  static constexpr int64_t too_large = int64_t{1} << 31;
  int64_t size = 0;
  int64_t alignment = 1;
};

// Works out the parts of declarations that the rules turn out to need.
class Resolver {
 public:
  virtual ~Resolver() = default;
  virtual void resolve(Object& object) = 0;
  virtual void resolve_underlying(const Named& origin) = 0;
  virtual void resolve_constraints(const Named& origin) = 0;
  virtual void check_finite(const Named& origin) = 0;
};

class TypeSystem {
 public:
  TypeSystem(Arena& arena, Resolver& resolver) : arena_(arena), resolver_(resolver) {}

  // Making types (substitution.cpp).
  const Type* pointer_to(const Type* element);
  const Type* slice_of(const Type* element);
  const Type* array_of(const Type* element, int64_t length);
  const Type* instance_of(const Named& origin, const Types& arguments);
  const Signature* instance_of(const Signature& generic, const Types& arguments);
  // Gives back the same type if it mentions none of the parameters.
  const Type* substitute(const Type* type, const TypeParameters& parameters, const Types& arguments);

  // Structure (type_sets.cpp). A type parameter is its own underlying type.
  const Type* underlying(const Type* type) {
    return type->kind == Kind::named ? underlying_of(*type->as<Named>()) : type;
  }
  // The same, for walks into fields and elements: a type that contains itself comes out invalid.
  const Type* finite_underlying(const Type* type);
  const Type* constraint_of(const TypeParameter& parameter);
  const TypeSet& type_set(const Interface& interface);
  const TypeSet& type_set(const TypeParameter& parameter);
  TypeSet type_set_of_element(const Type* element);
  // The underlying type that all of a type parameter's types share, or null. Otherwise underlying().
  const Type* common_underlying(const Type* type);
  template <class T>
  const T* common(const Type* type) {
    const Type* shared = common_underlying(type);
    return shared ? shared->as<T>() : nullptr;
  }
  // Whether the test holds for the type, or for a type parameter each of its terms; it must have some.
  template <class Test>
  bool every_type(const Type* type, const Test& test) {
    if (!is_type_parameter(type)) return test(type);
    const std::vector<Term>& terms = type_set(*type->as<TypeParameter>()).terms;
    for (const Term& term : terms) {
      if (!test(term.type)) return false;
    }
    return !terms.empty();
  }
  template <class Test>
  bool every_underlying(const Type* type, const Test& test) {
    return every_type(type, [&](const Type* each) { return test(underlying(each)); });
  }
  bool is(const Type* type, Traits traits) { return has_trait(underlying(type), traits); }
  bool all_are(const Type* type, Traits traits);
  bool is_interface(const Type* type) { return underlying(type)->kind == Kind::interface; }
  bool is_slice_of(const Type* type, Kind element);
  bool has_nil(const Type* type);
  bool includes(const Term& outer, const Term& inner);

  // Relations (relations.cpp). Where `why` is given, a failure may put its cause there.
  bool identical(const Type* a, const Type* b, bool ignore_tags = false);
  bool assignable(const Type* from, const Type* to, std::string* why = nullptr);  // `from` is typed.
  bool convertible(const Type* from, const Type* to, std::string* why = nullptr);
  bool comparable(const Type* type, bool strictly = false);
  bool implements(const Type* type, const Type* interface, std::string* why = nullptr);
  // Since Go 1.20 a type that is comparable, but not strictly, satisfies `comparable`.
  bool satisfies(const Type* type, const Type* constraint, bool strictly, std::string* why);

  // Fields and methods (members.cpp).
  Member find_member(const Type* type, std::string_view name, const Package* package);
  bool has_methods(const Type* type, const TypeSet& wanted, std::string* why);

  // Sizes (layout.cpp). Empty if they depend on a type parameter.
  std::optional<Layout> layout_of(const Type* type);
  std::optional<int64_t> offset_of(const Struct& structure, size_t field);

 private:
  const Type* underlying_of(const Named& named);
  TypeSet type_set_of_union(const Union& alternatives);
  void intersect(TypeSet& set, const TypeSet& other);
  bool identical_lists(const Types& a, const Types& b, bool ignore_tags);
  bool identical_structs(const Struct& a, const Struct& b, bool ignore_tags);
  bool identical_interfaces(const Interface& a, const Interface& b, bool ignore_tags);
  bool covers(const std::vector<Term>& outer, const std::vector<Term>& inner);
  bool has_only_types_of(const Type* type, const TypeSet& wanted, std::string* why);
  bool match_member(const Type* type, std::string_view name, const Package* package, Member& member);

  Arena& arena_;
  Resolver& resolver_;
  // Only a cache: instances whose arguments are identical but not the same objects stay apart.
  std::map<std::pair<const Named*, Types>, const Named*> instances_;
  std::vector<std::pair<const Interface*, const Interface*>> assumed_identical_;
  Types assumed_comparable_;
};

}  // namespace vole::types
