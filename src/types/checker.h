#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "types/object.h"

namespace vole::types {

// Type-checks a program, as much of it as is asked for: a package-level declaration is resolved when it
// is first used, and a function's body is checked when the program reaches it. Results go into the syntax
// tree. Sizes are those of 32-bit chips: int and pointers have 4 bytes, and 8-byte numbers align to 8.
class Checker {
 public:
  // The package that an import path, as written, stands for. Null if that failed and has been reported.
  using Importer = std::function<Package*(std::string_view path)>;

  explicit Checker(Diagnostics& diagnostics);
  ~Checker();

  // Declares the package's names and resolves nothing. Its imports must have been added; "unsafe" is built
  // in. A library may declare functions without a body.
  Package* add_package(std::string path, std::vector<syntax::File*> files, const Importer& importer,
                       bool is_library = false);

  // Checks every declaration and body, and reports unused imports and initialisation cycles.
  void check_package(Package& package);

  // These do their work once, however often they are called.
  void resolve(Object& object);       // Gives a package-level object or method its type.
  void check_body(Object& function);  // With the function literals inside. It is an error to have none.

  // The package's variable initialisers, checked, in the order that the specification gives.
  const std::vector<Initializer>& initialization_order(Package& package);

  // A package-level object, resolved. Null if there is none.
  Object* lookup(Package& package, std::string_view name);

  const Type* underlying(const Type* type);
  // With those of embedded interfaces, in no particular order.
  const std::vector<InterfaceMethod>& methods_of(const Interface& interface);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// What the checker found out about the expression, for syntax::dump.
std::string annotation(const syntax::Expr& expr);

}  // namespace vole::types
