#pragma once

#include "support/diagnostics.h"
#include "syntax/tree.h"

namespace vole::types {

// Checks a function's labels and branches, and gives each branch its target. Function literals are left to
// calls of their own. Returns whether the body ends in a terminating statement, for which its calls must
// have been checked.
bool check_control_flow(syntax::Block& body, Diagnostics& diagnostics);

}  // namespace vole::types
