#pragma once

#include <unordered_set>

#include "analysis/call_graph.h"
#include "ir/program.h"

namespace vole::analysis {

// The globals whose address may get to an instruction that writes, or to where it cannot be followed.
std::unordered_set<const ir::Global*> globals_open_to_writes(const ir::Program& program,
                                                             const CallGraph& calls);

}  // namespace vole::analysis
