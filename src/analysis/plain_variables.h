#pragma once

#include <vector>

#include "ir/ir.h"

namespace vole::analysis {

// By id, the allocs whose address is only ever read or written through on the spot, whole or in parts.
// Nothing can point to such a variable.
std::vector<bool> find_plain_variables(const ir::Function& function);

}  // namespace vole::analysis
