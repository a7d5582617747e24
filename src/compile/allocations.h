#pragma once

#include <functional>
#include <string>
#include <vector>

#include "passes/passes.h"

namespace vole::compile {

// Reports each use of the heap as an error in a function marked //go:noheap, and as a warning in one that
// `is_listed` names. That may be empty.
void report_allocations(const ir::Program& program, const std::vector<passes::HeapAllocation>& escaped,
                        const std::function<bool(const std::string&)>& is_listed, Diagnostics& diagnostics);

}  // namespace vole::compile
