#include "analysis/plain_variables.h"

namespace vole::analysis {

std::vector<bool> find_plain_variables(const ir::Function& function) {
  std::vector<bool> is_plain(function.value_count);
  for (const ir::Block* block : function.blocks) {
    for (const ir::Instruction* instruction : block->instructions) {
      is_plain[instruction->id] = instruction->op == ir::Op::alloc;
      for (size_t i = 0; i < instruction->operands.size(); ++i) {
        const ir::Use use = instruction->use(i);
        const bool is_step =
            i == 0 && use == ir::Use::forwarded && instruction->effect() == ir::Effect::points_inside;
        if (is_step || use == ir::Use::read || use == ir::Use::written) continue;
        if (const ir::Instruction* base = ir::base_of(instruction->operands[i])->instruction())
          is_plain[base->id] = false;
      }
    }
  }
  return is_plain;
}

}  // namespace vole::analysis
