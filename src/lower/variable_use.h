#pragma once

#include <unordered_set>

#include "lower/lowerer.h"

namespace vole::lower {

// What happens to the local variables and labels of one declaration, with the function literals inside it.
struct VariableUse {
  VariableUse(const Origin& origin, ConcreteTypes& concrete);

  std::unordered_set<const types::Object*> assigned;       // After their declaration.
  std::unordered_set<const types::Object*> addressed;      // Perhaps implicitly, by a method call or a slice.
  std::unordered_set<const syntax::Stmt*> looping_labels;  // Targets of a goto that comes later.
};

}  // namespace vole::lower
