#pragma once

#include <string>

#include "types/type.h"

namespace vole::types {

struct TypeText {
  std::string text;
  bool mentions_invalid = false;  // Part of the type had an error.
};

// The type as code in `viewer` would write it, cut short if it is very long.
TypeText type_text(const Type* type, const Package* viewer);

}  // namespace vole::types
