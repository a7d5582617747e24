#include "ir/control_flow.h"

#include <algorithm>
#include <utility>

namespace vole::ir {

void order_blocks(Function& function) {
  std::vector<bool> seen(function.block_count);
  std::vector<std::pair<Block*, size_t>> path = {{function.blocks[0], 2}};
  seen[function.blocks[0]->id] = true;
  function.blocks.clear();
  while (!path.empty()) {
    auto& [block, targets_left] = path.back();
    if (targets_left == 0) {
      function.blocks.push_back(block);
      path.pop_back();
    } else if (Block* next = block->terminator()->targets[--targets_left]; next && !seen[next->id]) {
      seen[next->id] = true;
      path.emplace_back(next, 2);
    }
  }
  std::ranges::reverse(function.blocks);
}

std::vector<std::vector<const Block*>> find_predecessors(const Function& function) {
  std::vector<std::vector<const Block*>> predecessors(function.block_count);
  for (const Block* block : function.blocks) {
    for (const Block* target : block->terminator()->targets) {
      if (target) predecessors[target->id].push_back(block);
    }
  }
  return predecessors;
}

// A block's nearest dominator is where the chains of its predecessors' dominators first meet. Blocks are
// known here by their places in the function, and a dominator always has the lesser place.
Dominators::Dominators(const Function& function)
    : first_(function.block_count), descendants_(function.block_count, 1) {
  constexpr uint32_t unknown = UINT32_MAX;
  const std::vector<Block*>& blocks = function.blocks;
  const auto predecessors = find_predecessors(function);
  std::vector<uint32_t> place(function.block_count);
  for (uint32_t i = 0; i < blocks.size(); ++i) place[blocks[i]->id] = i;

  std::vector<uint32_t> parent(blocks.size(), unknown);
  parent[0] = 0;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (uint32_t i = 1; i < blocks.size(); ++i) {
      uint32_t common = unknown;
      for (const Block* predecessor : predecessors[blocks[i]->id]) {
        uint32_t other = place[predecessor->id];
        if (parent[other] == unknown) continue;
        if (common == unknown) common = other;
        while (common != other) {
          uint32_t& later = common > other ? common : other;
          later = parent[later];
        }
      }
      has_changed |= std::exchange(parent[i], common) != common;
    }
  }

  for (size_t i = blocks.size() - 1; i > 0; --i)
    descendants_[blocks[parent[i]]->id] += descendants_[blocks[i]->id];
  std::vector<uint32_t> next_free(blocks.size(), 1);
  for (size_t i = 1; i < blocks.size(); ++i) {
    first_[blocks[i]->id] = next_free[parent[i]];
    next_free[parent[i]] += descendants_[blocks[i]->id];
    next_free[i] = first_[blocks[i]->id] + 1;
  }
}

// Going through the blocks in order, those not yet seen that lead to a block are the ones in a cycle with it.
std::vector<bool> find_blocks_in_cycles(const Function& function) {
  const auto predecessors = find_predecessors(function);
  std::vector<bool> seen(function.block_count);
  std::vector<bool> in_cycle(function.block_count);
  for (const Block* head : function.blocks) {
    if (seen[head->id]) continue;
    seen[head->id] = true;
    for (std::vector<const Block*> pending = {head}; !pending.empty();) {
      const Block* block = pending.back();
      pending.pop_back();
      for (const Block* predecessor : predecessors[block->id]) {
        if (seen[predecessor->id] && predecessor != head) continue;
        in_cycle[head->id] = in_cycle[predecessor->id] = true;
        if (predecessor != head) pending.push_back(predecessor);
        seen[predecessor->id] = true;
      }
    }
  }
  return in_cycle;
}

}  // namespace vole::ir
