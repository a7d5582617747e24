#pragma once

#include "load/loader.h"
#include "support/diagnostics.h"

namespace vole::compile {

// Parts of Go's library use names that only exist over an operating system. Users cannot mend those errors
// where they are, so they give way to one at the import that leads there.
void blame_imports_for_library_gaps(const load::Program& program, Diagnostics& diagnostics);

}  // namespace vole::compile
