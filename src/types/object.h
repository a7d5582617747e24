// What names stand for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.h"
#include "types/type.h"

namespace vole::types {

class Constant;
struct FileScope;

enum class ObjectKind : uint8_t { constant, type_name, variable, function, package_name, builtin, nil };

// clang-format off
enum class Builtin : uint8_t {
  none, append, cap, clear, close, complex, copy, delete_, imag, len, make, max, min, new_, panic, print,
  println, real, recover,
  // Package unsafe.
  add, alignof_, offsetof_, sizeof_, slice, slice_data, string, string_data,
};
// clang-format on

struct Object {
  ObjectKind kind{};
  std::string_view name;
  Position position;
  Package* package = nullptr;  // Null in the universe.
  const Type* type = nullptr;
  bool package_level = false;                 // Also true of methods.
  const syntax::Decl* declaration = nullptr;  // Of package-level objects and local types.
  const syntax::File* file = nullptr;         // Likewise.
  Builtin builtin = Builtin::none;

  // Methods only. The receiver's type parameters are this method's own, not those of the type.
  const Type* receiver = nullptr;
  std::vector<const TypeParameter*> receiver_type_parameters;

  const Constant* constant = nullptr;  // Constants only.
  Package* imported = nullptr;         // Package names only. Null if the import failed.

  // The checker's own.
  FileScope* home = nullptr;
  uint32_t index = 0;                     // Among the names of its declaration.
  Progress resolution = Progress::done;   // Of its type. For a defined type, of the underlying type.
  Progress body = Progress::not_started;  // Of a function's body or a variable's initialiser.
  bool used = false;
  bool in_reported_cycle = false;
  std::vector<Object*> references;  // The package's variables and functions that its body mentions.
  std::vector<const TypeParameter*> alias_parameters;
};

struct Package {
  std::string path;
  std::string name;
  std::vector<syntax::File*> files;
  std::vector<Package*> imports;
  std::vector<Object*> init_functions;  // In source order.
};

struct Instance {
  std::vector<const Type*> type_arguments;
};

enum class SelectionKind : uint8_t { field, method_value, method_expression };

// What x.f selects.
struct Selection {
  SelectionKind kind{};
  // Field indices, through embedded fields. For a field the last is its own; for a method the path ends at
  // the embedded field that has the method.
  std::vector<uint32_t> path;
};

// One package-level `a, b = f()` or `a = x`.
struct Initializer {
  std::vector<Object*> variables;  // Blanks have objects too.
  const syntax::Expr* value = nullptr;
  const syntax::File* file = nullptr;
};

}  // namespace vole::types
