// Aliases and type arguments let a few lines stand for a type of astronomical size, over which no walk ends.
#pragma once

#include "types/type.h"

namespace vole::types {

// Throws LimitExceeded if the type has too many parts once aliases and type arguments are written out.
void require_writable(const Type* type, Position position);

}  // namespace vole::types
