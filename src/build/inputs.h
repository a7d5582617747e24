#pragma once

#include "build/cache.h"

namespace vole::build {

struct Inputs {
  Strings go;  // A package, or .go files.
  Strings foreign;
  Strings objects;  // Object files and archives.
};

// Sorts the operands of a command by what they hold. None means the working folder. Throws Error.
Inputs sort_inputs(const Strings& arguments);

}  // namespace vole::build
