#include "types/basic.h"

#include <array>

#include "syntax/literals.h"

namespace vole::types {
namespace {

constexpr std::array basic_types{
    BasicType{{Kind::invalid}, "invalid type", 0, 0},
    BasicType{{Kind::bool_}, "bool", trait::boolean, 1},
    BasicType{{Kind::int_}, "int", trait::signed_integer, 4},
    BasicType{{Kind::int8}, "int8", trait::signed_integer, 1},
    BasicType{{Kind::int16}, "int16", trait::signed_integer, 2},
    BasicType{{Kind::int32}, "int32", trait::signed_integer, 4},
    BasicType{{Kind::int64}, "int64", trait::signed_integer, 8},
    BasicType{{Kind::uint_}, "uint", trait::unsigned_integer, 4},
    BasicType{{Kind::uint8}, "uint8", trait::unsigned_integer, 1},
    BasicType{{Kind::uint16}, "uint16", trait::unsigned_integer, 2},
    BasicType{{Kind::uint32}, "uint32", trait::unsigned_integer, 4},
    BasicType{{Kind::uint64}, "uint64", trait::unsigned_integer, 8},
    BasicType{{Kind::uintptr}, "uintptr", trait::unsigned_integer, 4},
    BasicType{{Kind::float32}, "float32", trait::floating, 4},
    BasicType{{Kind::float64}, "float64", trait::floating, 8},
    BasicType{{Kind::complex64}, "complex64", trait::complex, 8},
    BasicType{{Kind::complex128}, "complex128", trait::complex, 16},
    BasicType{{Kind::string}, "string", trait::string, 8},
    BasicType{{Kind::unsafe_pointer}, "unsafe.Pointer", 0, 4},
    BasicType{{Kind::untyped_bool}, "untyped bool", trait::boolean, 0},
    BasicType{{Kind::untyped_int}, "untyped int", trait::signed_integer, 0},
    BasicType{{Kind::untyped_rune}, "untyped rune", trait::signed_integer, 0},
    BasicType{{Kind::untyped_float}, "untyped float", trait::floating, 0},
    BasicType{{Kind::untyped_complex}, "untyped complex", trait::complex, 0},
    BasicType{{Kind::untyped_string}, "untyped string", trait::string, 0},
    BasicType{{Kind::untyped_nil}, "untyped nil", 0, 0},
};

}  // namespace

const BasicType* basic(Kind kind) { return &basic_types.at(static_cast<size_t>(kind)); }

const Type* default_type(const Type* type) {
  switch (type->kind) {
    case Kind::untyped_bool: return basic(Kind::bool_);
    case Kind::untyped_int: return basic(Kind::int_);
    case Kind::untyped_rune: return basic(Kind::int32);
    case Kind::untyped_float: return basic(Kind::float64);
    case Kind::untyped_complex: return basic(Kind::complex128);
    case Kind::untyped_string: return basic(Kind::string);
    default: return type;
  }
}

const Type* wider_untyped(const Type* a, const Type* b) {
  if (a->kind == b->kind) return a;
  if (!has_trait(a, trait::numeric) || !has_trait(b, trait::numeric)) return nullptr;
  return a->kind > b->kind ? a : b;
}

Types components_of(const Type* type) {
  Types parts;
  switch (type->kind) {
    case Kind::array: return {type->as<Array>()->element};
    case Kind::slice: return {type->as<Slice>()->element};
    case Kind::pointer: return {type->as<Pointer>()->element};
    case Kind::chan: return {type->as<Chan>()->element};
    case Kind::map: return {type->as<Map>()->key, type->as<Map>()->element};
    case Kind::tuple: return type->as<Tuple>()->elements;
    case Kind::named: return type->as<Named>()->type_arguments;
    case Kind::struct_:
      for (const Field& field : type->as<Struct>()->fields) {
        // The fields of `a, b T` share a type. Listing it once keeps walks over nested structs linear.
        if (parts.empty() || parts.back() != field.type) parts.push_back(field.type);
      }
      break;
    case Kind::signature:
      parts = type->as<Signature>()->parameters;
      for (const Type* result : type->as<Signature>()->results) parts.push_back(result);
      break;
    case Kind::interface:
      parts = type->as<Interface>()->embedded;
      for (const auto& method : type->as<Interface>()->declared_methods) parts.push_back(method.signature);
      break;
    case Kind::union_:
      for (const Term& term : type->as<Union>()->terms) parts.push_back(term.type);
      break;
    default: break;
  }
  return parts;
}

bool same_name(std::string_view a, const Package* a_package, std::string_view b, const Package* b_package) {
  return a == b && (a_package == b_package || syntax::is_exported(a));
}

}  // namespace vole::types
