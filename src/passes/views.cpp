// A large value may be used where it lies, with no copy, when nothing can change that memory before the
// value's last use. The instruction that uses it last may itself change memory, since it reads its operands
// first.
//
// That holds for calls too. A large argument is passed as the address of such memory, and the same rule,
// applied to the callee's parameter, has the callee copy it in time.
#include <algorithm>

#include "ir/control_flow.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Value;

// A part of a large value, or the same under another type, lies in the memory of the original.
Value* original_of(Value* value) {
  while (value->instruction() && value->type->lives_in_memory() &&
         (value->instruction()->op == Op::extract || value->instruction()->op == Op::retype)) {
    value = value->instruction()->operands[0];
  }
  return value;
}

// A load is followed only to the end of its block.
void find_loads(const ir::Function& function) {
  std::vector<uint32_t> loaded_in(function.value_count);
  uint32_t stretch = 0;  // Counts the runs of instructions that change nothing.
  for (const ir::Block* block : function.blocks) {
    ++stretch;
    for (Instruction* instruction : block->instructions) {
      for (Value* operand : instruction->operands) {
        Instruction* load = ir::made_by(original_of(operand), Op::load);
        if (load && loaded_in[load->id] != stretch) load->is_view = false;
      }
      if (instruction->op == Op::load) {
        instruction->is_view = instruction->type->lives_in_memory();
        loaded_in[instruction->id] = stretch;
      }
      if (instruction->may_change_memory()) ++stretch;
    }
  }
}

// The caller's memory is older than this function's own objects, so a write to one of those cannot change it.
bool may_change_callers_memory(const Instruction& instruction) {
  Value* address = instruction.written_address();
  const bool writes_own_object =
      address && instruction.effect() == ir::Effect::none && ir::made_by(ir::base_of(address), Op::alloc);
  return instruction.may_change_memory() && !writes_own_object;
}

void find_parameters(const ir::Function& function) {
  bool has_large = false;
  for (Value* parameter : function.parameters)
    has_large |= parameter->is_view = parameter->type->lives_in_memory();
  if (!has_large) return;

  const auto predecessors = ir::find_predecessors(function);
  std::vector<bool> ends_unchanged(function.block_count);  // False too for a block that comes later.
  for (const ir::Block* block : function.blocks) {
    bool is_unchanged = std::ranges::all_of(predecessors[block->id],
                                            [&](const ir::Block* each) { return ends_unchanged[each->id]; });
    for (const Instruction* instruction : block->instructions) {
      for (Value* operand : instruction->operands) {
        Value* original = original_of(operand);
        if (!is_unchanged && original->form == ir::Form::parameter) original->is_view = false;
      }
      is_unchanged = is_unchanged && !may_change_callers_memory(*instruction);
    }
    ends_unchanged[block->id] = is_unchanged;
  }
}

}  // namespace

void find_views(ir::Program& program) {
  for (const ir::Function* function : program.live_functions) {
    if (function->is_foreign) continue;
    find_loads(*function);
    find_parameters(*function);
  }
}

}  // namespace vole::passes
