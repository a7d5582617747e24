// The whole-program passes over Vole IR, in the order that they run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/program.h"
#include "support/diagnostics.h"

namespace vole::passes {

// Finds, and has lowered, everything that the roots can reach. Fills in the type descriptors, decides how
// interface calls find their code, and drops the blocks that can never run.
void find_reachable(ir::Program& program, Diagnostics& diagnostics);

// Runs the initialisers that it can be certain of, and leaves their results as data.
void evaluate_initializers(ir::Program& program);

// Replaces the remaining initialisers and main by the export vole_go_main.
void build_entry(ir::Program& program);

struct HeapAllocation {
  const ir::Function* function = nullptr;
  const ir::Instruction* instruction = nullptr;
  std::string reason;
};

// Moves to the stack each allocation that nothing outlives and that is no larger than the limit.
std::vector<HeapAllocation> analyze_escapes(ir::Program& program, uint64_t largest_on_stack);

// Marks as read-only the globals that nothing can write, so that they stay in flash.
void find_read_only(ir::Program& program);

}  // namespace vole::passes
