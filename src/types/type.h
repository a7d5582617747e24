// Go's types as the checker sees them: possibly generic, and not unique. Compare them with identical().
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace vole::types {

struct Named;
struct Object;
struct Package;
struct TypeSet;

// clang-format off
enum class Kind : uint8_t {
  invalid,
  bool_, int_, int8, int16, int32, int64, uint_, uint8, uint16, uint32, uint64, uintptr,
  float32, float64, complex64, complex128, string, unsafe_pointer,
  untyped_bool, untyped_int, untyped_rune, untyped_float, untyped_complex, untyped_string, untyped_nil,
  array, slice, struct_, pointer, signature, interface, map, chan, tuple, named, type_parameter, union_,
};
// clang-format on

// An alias has no type of its own: it stands for the type that it names.
struct Type {
  Kind kind = Kind::invalid;

  template <class T>
  const T* as() const {
    return kind == T::tag ? static_cast<const T*>(this) : nullptr;
  }
};

template <Kind K>
struct Tagged : Type {
  static constexpr Kind tag = K;
  Tagged() { kind = K; }
};

struct Array : Tagged<Kind::array> {
  const Type* element = nullptr;
  int64_t length = 0;
};

struct Slice : Tagged<Kind::slice> {
  const Type* element = nullptr;
};

struct Pointer : Tagged<Kind::pointer> {
  const Type* element = nullptr;
};

struct Map : Tagged<Kind::map> {
  const Type* key = nullptr;
  const Type* element = nullptr;
};

struct Chan : Tagged<Kind::chan> {
  const Type* element = nullptr;
  syntax::ChanDirection direction = syntax::ChanDirection::both;
};

struct Field {
  std::string_view name;
  const Package* package = nullptr;
  const Type* type = nullptr;
  bool embedded = false;
  std::string tag;
  Position position;
};

struct Struct : Tagged<Kind::struct_> {
  std::vector<Field> fields;
  // The checker's own.
  mutable int64_t known_size = 0;
  mutable int64_t known_alignment = 0;  // Zero until the layout is known.
  mutable bool known_comparable = false;
};

struct Tuple : Tagged<Kind::tuple> {
  std::vector<const Type*> elements;
};

struct TypeParameter : Tagged<Kind::type_parameter> {
  Object* name = nullptr;
  const Type* constraint = nullptr;  // A generic type's are null until something needs them.
  // The checker's own.
  const Named* owner = nullptr;
  const TypeParameter* stands_for = nullptr;  // For a receiver's: the one of the generic type.
  mutable const TypeSet* type_set = nullptr;
};

struct Signature : Tagged<Kind::signature> {
  std::vector<const TypeParameter*> type_parameters;
  std::vector<const Type*> parameters;  // Without the receiver. A variadic one is a slice.
  std::vector<const Type*> results;
  bool variadic = false;
};

struct InterfaceMethod {
  std::string_view name;
  const Package* package = nullptr;
  const Signature* signature = nullptr;
  Position position;
};

// Checker::methods_of gives the whole method set.
struct Interface : Tagged<Kind::interface> {
  std::vector<InterfaceMethod> declared_methods;
  std::vector<const Type*> embedded;
  // The checker's own.
  bool is_comparable = false;  // The predeclared constraint.
  mutable const TypeSet* type_set = nullptr;
};

// T or ~T in a constraint.
struct Term {
  const Type* type = nullptr;
  bool tilde = false;
};

struct Union : Tagged<Kind::union_> {
  std::vector<Term> terms;
};

// How far the checker has come with something that it works out on first use.
enum class Progress : uint8_t { not_started, started, done };

// A defined type, or an instance of a generic one. Checker::underlying gives its structure.
struct Named : Tagged<Kind::named> {
  Object* name = nullptr;
  const Named* origin = nullptr;  // The generic type of an instance; otherwise the type itself.
  std::vector<const Type*> type_arguments;
  // These two are set on origins only.
  std::vector<const TypeParameter*> type_parameters;
  std::vector<Object*> methods;  // Their types may be unresolved: see Checker::resolve.

  // The checker's own.
  mutable const Type* known_underlying = nullptr;
  mutable const Type* source = nullptr;  // The type that the declaration gives.
  mutable Progress constraints = Progress::not_started;
  mutable Progress finiteness = Progress::not_started;
  mutable bool is_circular = false;           // Reported; the type then counts as invalid.
  mutable std::vector<bool> holds_parameter;  // Whether a value contains a value of each type parameter.
};

std::string to_string(const Type* type);

}  // namespace vole::types
