// The predeclared types, and what can be told about a type from its kind.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace vole::types {

// What the declarations that cgo generates have in place of "C.".
constexpr std::string_view c_prefix = "_Cgo_";

using Types = std::vector<const Type*>;
using TypeParameters = std::vector<const TypeParameter*>;

// Sets of basic kinds, as the specification groups them for operators. Untyped kinds are included.
using Traits = uint8_t;
namespace trait {
constexpr Traits boolean = 1;
constexpr Traits signed_integer = 2;
constexpr Traits unsigned_integer = 4;
constexpr Traits floating = 8;
constexpr Traits complex = 16;
constexpr Traits string = 32;
constexpr Traits integer = signed_integer | unsigned_integer;
constexpr Traits numeric = integer | floating | complex;
constexpr Traits ordered = integer | floating | string;
constexpr Traits constant = boolean | numeric | string;
}  // namespace trait

struct BasicType : Type {
  std::string_view name;
  Traits traits = 0;
  int size = 0;
};

const BasicType* basic(Kind kind);

inline const Type* invalid_type() { return basic(Kind::invalid); }
inline bool is_invalid(const Type* type) { return type->kind == Kind::invalid; }
inline bool is_basic(const Type* type) { return type->kind <= Kind::untyped_nil; }
inline bool is_untyped(const Type* type) { return is_basic(type) && type->kind >= Kind::untyped_bool; }
inline bool is_nil(const Type* type) { return type->kind == Kind::untyped_nil; }
inline bool is_type_parameter(const Type* type) { return type->kind == Kind::type_parameter; }
// The specification's "named type": predeclared, defined, or a type parameter.
inline bool has_name(const Type* type) {
  return is_basic(type) || type->kind == Kind::named || is_type_parameter(type);
}
inline bool has_trait(const Type* type, Traits traits) {
  return is_basic(type) && (basic(type->kind)->traits & traits) != 0;
}

// A typed type, and nil, are their own default.
const Type* default_type(const Type* type);
// The kind that two untyped operands share, or null.
const Type* wider_untyped(const Type* a, const Type* b);

// The types that this one is written in terms of. For an instance, its type arguments.
Types components_of(const Type* type);

// Whether two names of fields or methods are the same one.
bool same_name(std::string_view a, const Package* a_package, std::string_view b, const Package* b_package);

}  // namespace vole::types
