#pragma once

namespace vole::cli {

// From now on, ends this process with an error if it comes to hold more memory than VOLE_MEMORY_LIMIT allows.
// The limits on nesting and expansion cannot foresee every input that is small to write and huge to compile.
// Throws Error if the variable is malformed.
void watch_memory();

}  // namespace vole::cli
