#include "passes/pipeline.h"

#include <algorithm>
#include <optional>

namespace vole::passes {
namespace {

using ir::Optimization;

struct State {
  ir::Program& program;
  Diagnostics& diagnostics;
  const PipelineOptions& options;
  std::optional<analysis::CallGraph> known_calls;
  Escapes escapes;
  MovedBytes initial_objects;

  const analysis::CallGraph& calls() { return known_calls ? *known_calls : known_calls.emplace(program); }
};

// A program that never allocates has no use for the RAM that a collector could give back.
bool uses_heap(State& state) {
  const auto allocates = [&](const ir::Instruction* instruction) {
    if (instruction->op == ir::Op::alloc)
      return !instruction->on_stack && !instruction->is_scratch && instruction->subject->size() > 0;
    return instruction->effect() == ir::Effect::allocates ||
           (ir::owns_memory(*instruction) && instruction->type->size() > state.program.largest_temporary);
  };
  for (const ir::Function* function : state.program.live_functions) {
    for (const ir::Block* block : function->blocks) {
      if (std::ranges::any_of(block->instructions, allocates)) return true;
    }
  }
  return state.options.has_c_code || state.program.library->runtime_function("spawn")->is_live;
}

void refuse_writes_to_flash(State& state) {
  for (const ir::Initializer& step : state.program.initializers) {
    for (const ir::Global* variable : step.variables) {
      if (!is_in_flash(*variable)) continue;
      state.diagnostics.error(variable->position, "bad-pragma",
                              "section " + variable->section + " is in flash, but the first value of " +
                                  variable->name + " is known only at start-up");
    }
  }
}

struct Pass {
  std::string_view name;
  std::optional<Optimization> optimization;  // The pass is left out if this is off.
  void (*run)(State&);
};

constexpr auto pipeline = std::to_array<Pass>({
    {"reachable", {}, [](State& state) { find_reachable(state.program, state.diagnostics); }},
    // What only the evaluated initialisers used is then dropped.
    {"initializers", Optimization::initializers,
     [](State& state) {
       evaluate_initializers(state.program);
       find_reachable(state.program, state.diagnostics);
     }},
    // From here on the set of functions is final.
    {"entry",
     {},
     [](State& state) {
       refuse_writes_to_flash(state);
       build_entry(state.program);
     }},
    {"copies", Optimization::copies, [](State& state) { find_views(state.program); }},
    // Even with the optimisation off, it has to put plain variables on the stack.
    {"escape", {}, [](State& state) { state.escapes = analyze_escapes(state.program, state.calls()); }},
    // It needs to know which values are views, and which objects are in frames.
    {"stack-slots", Optimization::stack_slots,
     [](State& state) { release_stack_slots(state.program, state.calls(), state.escapes.summaries); }},
    {"read-only", Optimization::read_only,
     [](State& state) { find_read_only(state.program, state.calls()); }},
    // It needs to know which pointers are never overwritten.
    {"initial-heap", Optimization::initializers,
     [](State& state) {
       if (state.options.moves_initial_objects && uses_heap(state))
         state.initial_objects = move_initial_objects_to_heap(state.program);
     }},
});

}  // namespace

PipelineResult run_pipeline(ir::Program& program, Diagnostics& diagnostics, const PipelineOptions& options) {
  State state{program, diagnostics, options};
  for (const Pass& pass : pipeline) {
    if (pass.optimization && !program.optimizations.has(*pass.optimization)) continue;
    pass.run(state);
    if (diagnostics.has_errors()) return {};
    options.after_each(pass.name);
  }
  return {std::move(state.escapes.on_heap), state.initial_objects};
}

}  // namespace vole::passes
