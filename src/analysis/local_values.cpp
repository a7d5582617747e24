#include "analysis/local_values.h"

#include <unordered_set>

namespace vole::analysis {

using ir::Op;

const LocalValues::Stores& LocalValues::stores_in(const ir::Function& function) {
  const auto [entry, is_new] = stores_.try_emplace(&function);
  Stores& stores = entry->second;
  if (!is_new) return stores;
  std::vector<const ir::Value*> otherwise_used;
  for (const ir::Block* block : function.blocks) {
    for (const ir::Instruction* instruction : block->instructions) {
      for (size_t i = 0; i < instruction->operands.size(); ++i) {
        const ir::Instruction* variable = ir::made_by(instruction->operands[i], Op::alloc);
        if (!variable || instruction->use(i) == ir::Use::read) continue;
        if (instruction->op == Op::store && i == 0 && instruction->operands[1]->type == variable->subject) {
          stores[variable].push_back(instruction->operands[1]);
        } else {
          otherwise_used.push_back(variable);
        }
      }
    }
  }
  for (const ir::Value* variable : otherwise_used) stores.erase(variable);
  return stores;
}

std::vector<ir::Value*> LocalValues::sources(const ir::Function& function, ir::Value* value) {
  if (!ir::made_by(value, Op::load)) return {value};
  const Stores& stores = stores_in(function);
  std::vector<ir::Value*> found;
  std::unordered_set<const ir::Value*> followed;
  for (std::vector<ir::Value*> pending = {value}; !pending.empty();) {
    ir::Value* next = pending.back();
    pending.pop_back();
    const ir::Instruction* load = ir::made_by(next, Op::load);
    const auto variable = load ? stores.find(load->operands[0]) : stores.end();
    if (variable == stores.end() || variable->second[0]->type != load->type) {
      found.push_back(next);
    } else if (followed.insert(variable->first).second) {
      pending.insert(pending.end(), variable->second.begin(), variable->second.end());
    }
  }
  return found;
}

}  // namespace vole::analysis
