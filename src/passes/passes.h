// The whole-program passes over Vole IR. pipeline.cpp has their order, and each one's file opens by saying
// when it may act.
#pragma once

#include <string>
#include <vector>

#include "analysis/pointer_flow.h"
#include "ir/program.h"
#include "support/diagnostics.h"

namespace vole::passes {

// Finds, and has lowered, everything that the roots can reach. Fills in the type descriptors, decides how
// interface calls find their code, and drops the blocks that can never run.
void find_reachable(ir::Program& program, Diagnostics& diagnostics);

// Whether the symbol's own section is one that every linker script leaves in flash.
bool is_in_flash(const ir::Symbol& symbol);

// Runs the initialisers that it can be certain of, and leaves their results as data.
void evaluate_initializers(ir::Program& program);

// Replaces the remaining initialisers and main by the export vole_go_main, which is then the last export.
void build_entry(ir::Program& program);

// Marks the large values that need no copy.
void find_views(ir::Program& program);

struct HeapAllocation {
  const ir::Function* function = nullptr;
  const ir::Instruction* instruction = nullptr;
  const char* reason = nullptr;
};

struct Escapes {
  analysis::Summaries summaries;
  std::vector<HeapAllocation> on_heap;
};

// Moves to the stack each allocation that nothing outlives and that is small enough.
Escapes analyze_escapes(ir::Program& program, const analysis::CallGraph& calls);

// Releases each object's room in its frame after its last use, so that others can share it.
void release_stack_slots(ir::Program& program, const analysis::CallGraph& calls,
                         const analysis::Summaries& summaries);

// Marks as read-only the globals that nothing can write, so that they stay in flash.
void find_read_only(ir::Program& program, const analysis::CallGraph& calls);

struct MovedBytes {
  uint64_t as_data = 0;  // The RAM that the objects would have taken if they had stayed.
  uint64_t on_heap = 0;
};

// Has start-up put on the heap what the initialisers allocated and the program may drop.
MovedBytes move_initial_objects_to_heap(ir::Program& program);

}  // namespace vole::passes
