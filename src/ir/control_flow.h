// Questions about the blocks of a function.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace vole::ir {

// Keeps the blocks that can run, each after those that must run before it. All that follows needs this order.
void order_blocks(Function& function);

// By a block's id.
std::vector<std::vector<const Block*>> find_predecessors(const Function& function);

class Dominators {
 public:
  explicit Dominators(const Function& function);

  // Whether every way from the entry to `later` goes through `earlier`.
  bool dominates(const Block& earlier, const Block& later) const {
    return first_[earlier.id] <= first_[later.id] &&
           first_[later.id] < first_[earlier.id] + descendants_[earlier.id];
  }

 private:
  // By id: a block's number in the tree of dominators, and how many numbers it and those below it take.
  std::vector<uint32_t> first_;
  std::vector<uint32_t> descendants_;
};

// By id, whether the block can run twice in one call.
std::vector<bool> find_blocks_in_cycles(const Function& function);

}  // namespace vole::ir
