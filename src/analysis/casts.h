#pragma once

#include "ir/program.h"

namespace vole::analysis {

// Whether a `reinterpret` is known to leave every pointer a pointer, to the same kind of thing. That is so
// for the common `*(*string)(unsafe.Pointer(&bytes))`, and not for a cast to reflect.SliceHeader, through
// which an address can be read as a number.
bool preserves_pointers(const ir::Instruction& reinterpret, ir::TypeTable& types);

}  // namespace vole::analysis
