// Data may stay in flash when it is Go's alone, and one of two analyses proves that no write lands in it:
//
//   - every place that its address can get to is known, and none of them writes (analysis/write_flow.h); or
//   - no reachable code writes to memory of its type (analysis/written_types.h).
#include "analysis/write_flow.h"
#include "analysis/written_types.h"
#include "passes/passes.h"

namespace vole::passes {

void find_read_only(ir::Program& program, const analysis::CallGraph& calls) {
  const std::unordered_set<const ir::Global*> open = analysis::globals_open_to_writes(program, calls);
  const analysis::WrittenTypes types(program);
  for (ir::Global* global : program.live_globals) {
    const bool is_gos_alone = !global->is_foreign && global->section.empty();
    global->is_unwritten = is_gos_alone && (!open.contains(global) || !types.may_reach(*global));
    // Zeros are cheaper in RAM than in flash, and LLVM folds a small variable that is only loaded.
    const bool is_zero = global->data.bytes.empty() && global->data.pointers.empty();
    global->read_only |= global->is_unwritten && !is_zero;
  }
}

}  // namespace vole::passes
