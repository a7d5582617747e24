// An object's room in the frame may go to another object once no value that could lead to it will be used
// again.
//
// Without this a frame would be the sum of all its function's objects, even of those in different branches.
// Scopes cannot tell when an object is done with, since a variable outside may point to it. So this pass
// follows each object's address through the graph of analysis/pointer_flow.h to all the values that hold it,
// directly or through other objects, and puts a `release` wherever the last of them dies.
//
// An object keeps its room to the end if something out of sight may hold it, as the runtime holds all that
// the deferred calls use.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "analysis/plain_variables.h"
#include "ir/control_flow.h"
#include "passes/passes.h"

namespace vole::passes {
namespace {

using analysis::PointerFlow;
using ir::Block;
using ir::Instruction;
using ir::Op;

// An object may be further than this from a value that leads to it, but the distance is then no longer
// counted.
constexpr int far = 8;
// Many objects that each live across many blocks take quadratic time. Those past this limit are not released.
constexpr uint64_t most_work_per_value = 200;

class Slots {
 public:
  Slots(ir::Program& program, ir::Function& function, const PointerFlow& flow)
      : program_(program),
        function_(function),
        flow_(flow),
        by_source_(flow, &PointerFlow::Edge::source),
        predecessors_(ir::find_predecessors(function)),
        homes_(function.value_count, function.blocks[0]),
        users_(function.value_count),
        blocks_(function.block_count),
        work_left_(most_work_per_value * function.value_count) {
    for (const Block* block : function.blocks) {
      for (uint32_t i = 0; i < block->instructions.size(); ++i) {
        const Instruction* instruction = block->instructions[i];
        homes_[instruction->id] = block;
        users_[instruction->id].push_back({block, i});  // So that a value lives at least where it is made.
        for (const ir::Value* operand : instruction->operands) {
          if (!operand->constant()) users_[operand->id].push_back({block, i});
        }
      }
    }
  }

  void run(const std::vector<Instruction*>& owners) {
    for (Instruction* owner : owners) {
      std::vector<uint32_t> holders = {owner->id};
      if (work_left_ < 0 || (owner->op == Op::alloc && !find_holders(holders))) continue;
      add_views(holders);
      release_after(*owner, holders);
    }
    for (Block* block : function_.blocks) insert_releases(*block);
  }

 private:
  struct Place {
    const Block* block;
    uint32_t index;
  };

  // Where one object is live. A stamp says that the block was last seen with that object or value.
  struct BlockState {
    uint32_t object_stamp = 0;
    uint32_t value_stamp = 0;
    bool is_live_in = false;
    bool is_live_out = false;
    uint32_t used_until = 0;                                  // The index after the last use.
    std::vector<std::pair<uint32_t, Instruction*>> releases;  // Before the instruction at that index.
  };

  // Adds every value that may lead to the object. False if one of them is hidden.
  bool find_holders(std::vector<uint32_t>& holders) {
    // The most dereferences that it may take to get from a node to the object's address.
    std::unordered_map<uint32_t, int> distances = {{holders[0], 0}};
    for (std::vector<uint32_t> pending = holders; !pending.empty();) {
      const uint32_t node = pending.back();
      pending.pop_back();
      for (const PointerFlow::Edge& edge : by_source_.at(node)) {
        --work_left_;
        const int distance = distances[node] == far ? far : distances[node] - edge.dereferences;
        if (distance < 0) continue;
        if (edge.holder == flow_.hidden()) return false;
        const auto [known, is_new] = distances.try_emplace(edge.holder, distance);
        if (!is_new && known->second >= distance) continue;
        known->second = distance;
        pending.push_back(edge.holder);
        if (is_new && edge.holder < users_.size()) holders.push_back(edge.holder);
      }
    }
    return true;
  }

  // A large value that was not copied uses the memory that it came from.
  void add_views(std::vector<uint32_t>& holders) const {
    for (size_t i = 0; i < holders.size(); ++i) {
      for (const auto [block, index] : users_[holders[i]]) {
        const Instruction& user = *block->instructions[index];
        if (user.id != holders[i] && user.type->lives_in_memory() && !ir::owns_memory(user))
          holders.push_back(user.id);
      }
    }
  }

  BlockState& state_of(const Block& block) {
    BlockState& state = blocks_[block.id];
    if (std::exchange(state.object_stamp, object_stamp_) != object_stamp_) {
      state.is_live_in = state.is_live_out = false;
      state.used_until = 0;
      touched_.push_back(&block);
    }
    return state;
  }

  // A value is live on every way back from one of its uses to where it is made.
  void mark_live(uint32_t value) {
    ++value_stamp_;
    std::vector<const Block*> pending;
    for (const auto [block, index] : users_[value]) {
      state_of(*block).used_until = std::max(state_of(*block).used_until, index + 1);
      pending.push_back(block);
    }
    while (!pending.empty()) {
      const Block& block = *pending.back();
      pending.pop_back();
      --work_left_;
      if (&block == homes_[value] || std::exchange(state_of(block).value_stamp, value_stamp_) == value_stamp_)
        continue;
      state_of(block).is_live_in = true;
      for (const Block* predecessor : predecessors_[block.id]) {
        state_of(*predecessor).is_live_out = true;
        pending.push_back(predecessor);
      }
    }
  }

  void release_after(Instruction& owner, const std::vector<uint32_t>& holders) {
    ++object_stamp_;
    touched_.clear();
    for (const uint32_t holder : holders) mark_live(holder);

    std::vector<Place> deaths;
    for (const Block* block : std::vector(touched_)) {
      const BlockState& state = state_of(*block);
      if (!state.is_live_out && state.used_until == block->instructions.size()) return;  // It is returned.
      if (!state.is_live_out) deaths.push_back({block, state.used_until});
      for (const Block* next : block->terminator()->targets) {
        if (state.is_live_out && next && !state_of(*next).is_live_in) deaths.push_back({next, 0});
      }
    }
    for (const auto [block, index] : deaths) {
      auto& releases = blocks_[block->id].releases;
      const std::pair release(index, &owner);
      if (releases.empty() || releases.back() != release) releases.push_back(release);
    }
  }

  void insert_releases(Block& block) {
    auto& releases = blocks_[block.id].releases;
    if (releases.empty()) return;
    std::ranges::stable_sort(releases, {}, [](const auto& release) { return release.first; });
    std::vector<Instruction*> merged;
    auto next = releases.begin();
    for (uint32_t i = 0; i < block.instructions.size(); ++i) {
      for (; next != releases.end() && next->first == i; ++next) {
        Instruction* release = program_.add_instruction(function_, Op::release, program_.types.nothing());
        release->operands = {next->second};
        release->position = block.instructions[i]->position;
        merged.push_back(release);
      }
      merged.push_back(block.instructions[i]);
    }
    block.instructions = std::move(merged);
  }

  ir::Program& program_;
  ir::Function& function_;
  const PointerFlow& flow_;
  analysis::EdgeIndex by_source_;
  std::vector<std::vector<const Block*>> predecessors_;
  std::vector<const Block*> homes_;  // By a value's id, as is the next.
  std::vector<std::vector<Place>> users_;
  std::vector<BlockState> blocks_;
  std::vector<const Block*> touched_;
  uint32_t object_stamp_ = 0;
  uint32_t value_stamp_ = 0;
  int64_t work_left_;
};

// What takes room in the frame. A small variable that nothing points to will be kept in registers.
std::vector<Instruction*> find_owners(const ir::Program& program, const ir::Function& function) {
  const std::vector<bool> is_plain = analysis::find_plain_variables(function);
  std::vector<Instruction*> owners;
  for (const Block* block : function.blocks) {
    for (Instruction* instruction : block->instructions) {
      const bool takes_room =
          instruction->op == Op::alloc
              ? instruction->on_stack && instruction->subject->size() > 0 &&
                    (!is_plain[instruction->id] || instruction->subject->lives_in_memory())
              : ir::owns_memory(*instruction) && instruction->type->size() <= program.largest_temporary;
      if (takes_room) owners.push_back(instruction);
    }
  }
  return owners;
}

}  // namespace

void release_stack_slots(ir::Program& program, const analysis::CallGraph& calls,
                         const analysis::Summaries& summaries) {
  for (ir::Function* function : program.live_functions) {
    const std::vector<Instruction*> owners = find_owners(program, *function);
    if (owners.empty()) continue;
    const PointerFlow flow(*function, calls, summaries, program.types);
    Slots(program, *function, flow).run(owners);
  }
}

}  // namespace vole::passes
