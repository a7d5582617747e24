// Many of LLVM's passes take time that grows with the square of a function's length, or faster. For each
// loop, its analysis goes through every condition that comes before. So a very long function is cut into
// pieces that it calls, and the time then grows only with their number.
//
// A stretch of blocks may become a piece when it is entered only at its first, and nothing in it depends on
// which frame it runs in.
#include "codegen/long_functions.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace vole::codegen {
namespace {

using Blocks = std::vector<llvm::BasicBlock*>;

// Weights count instructions, and loops as so many more.
constexpr uint64_t loop_weight = 100;
constexpr uint64_t heaviest_whole = 20'000;
constexpr uint64_t heaviest_piece = 3'000;
constexpr uint64_t lightest_piece = heaviest_piece / 10;
// A function of no more instructions than this may be inlined into each of its callers.
constexpr unsigned longest_inlined = 60;

bool needs_its_frame(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::AllocaInst, llvm::ReturnInst>(instruction)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (!call) return false;
  switch (call->getIntrinsicID()) {
    case llvm::Intrinsic::frameaddress:
    case llvm::Intrinsic::returnaddress:
    case llvm::Intrinsic::read_register:
    case llvm::Intrinsic::stacksave:
    case llvm::Intrinsic::stackrestore: return true;
    default:
      return call->isInlineAsm() || call->isMustTailCall() || call->hasFnAttr(llvm::Attribute::ReturnsTwice);
  }
}

// A reverse postorder in which a loop's blocks are together, and a dead end comes right after the block that
// leads to it. The search takes the successor that should come last first.
Blocks order_blocks(llvm::Function& function, const llvm::LoopInfo& loops) {
  const auto nearness = [&](const llvm::BasicBlock* block) {
    return llvm::isa<llvm::UnreachableInst>(block->getTerminator()) ? UINT32_MAX : loops.getLoopDepth(block);
  };
  Blocks finished;
  llvm::DenseSet<const llvm::BasicBlock*> seen;
  std::vector<std::pair<llvm::BasicBlock*, bool>> pending = {{&function.getEntryBlock(), false}};
  while (!pending.empty()) {
    const auto [block, is_finished] = pending.back();
    pending.pop_back();
    if (is_finished) finished.push_back(block);
    if (is_finished || !seen.insert(block).second) continue;
    pending.emplace_back(block, true);
    auto successors = llvm::to_vector(llvm::successors(block));
    llvm::stable_sort(successors, [&](const auto* a, const auto* b) { return nearness(a) > nearness(b); });
    for (llvm::BasicBlock* next : successors) pending.emplace_back(next, false);
  }
  return {finished.rbegin(), finished.rend()};
}

struct Place {
  uint64_t weight = 0;
  size_t first_predecessor = SIZE_MAX;
  size_t last_predecessor = 0;
  bool must_stay = false;
};

// The end of the longest piece that can start here, or else `start`.
size_t end_of_piece(const std::vector<Place>& places, size_t start) {
  size_t end = start;
  size_t last_predecessor = 0;
  uint64_t weight = 0;
  for (size_t next = start; next < places.size() && !places[next].must_stay; ++next) {
    weight += places[next].weight;
    if (next > start && (places[next].first_predecessor < start || weight > heaviest_piece)) break;
    if (next > start) last_predecessor = std::max(last_predecessor, places[next].last_predecessor);
    if (last_predecessor <= next && weight >= lightest_piece) end = next + 1;
  }
  return end;
}

class Cutter {
 public:
  // Its callees have to be done first.
  void run(llvm::Function& function) {
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    uint64_t weight = 0;
    for (const llvm::BasicBlock& block : function) weight += weigh(block, loops);
    // What has a section may have to run while flash cannot be read.
    if (weight > heaviest_whole && !function.hasSection() && !function.hasOptNone()) weight -= cut(function);
    const bool may_be_inlined = function.hasOneUse() || function.getInstructionCount() <= longest_inlined;
    if (may_be_inlined && !function.hasFnAttribute(llvm::Attribute::NoInline))
      inlined_weights_[&function] = weight;
  }

 private:
  uint64_t weigh(const llvm::Instruction& instruction) const {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const uint64_t inlined = call ? inlined_weights_.lookup(call->getCalledFunction()) : 0;
    if (inlined < loop_weight) return 1;
    // Inlining stops short of long chains of small functions, so such a call counts for one loop at most.
    return call->getCalledFunction()->hasOneUse() ? inlined : loop_weight;
  }

  uint64_t weigh(const llvm::BasicBlock& block, const llvm::LoopInfo& loops) const {
    uint64_t weight = loops.isLoopHeader(&block) ? loop_weight : 0;
    for (const llvm::Instruction& instruction : block) weight += weigh(instruction);
    return weight;
  }

  // A piece is made of whole blocks. Splitting from the end moves each instruction only once.
  void split_heavy_blocks(llvm::Function& function) const {
    std::vector<llvm::Instruction*> starts;
    for (llvm::BasicBlock& block : function) {
      uint64_t weight = 0;
      for (llvm::Instruction& instruction :
           llvm::make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())) {
        if (weight >= lightest_piece && !instruction.isTerminator()) {
          starts.push_back(&instruction);
          weight = 0;
        }
        weight += weigh(instruction);
      }
    }
    for (llvm::Instruction* start : llvm::reverse(starts)) start->getParent()->splitBasicBlock(start);
  }

  std::vector<Place> describe(const Blocks& blocks, const llvm::LoopInfo& loops) const {
    llvm::DenseMap<const llvm::BasicBlock*, size_t> numbers;
    for (const auto& [number, block] : llvm::enumerate(blocks)) numbers[block] = number;
    std::vector<Place> places(blocks.size());
    for (const auto& [block, place] : llvm::zip(blocks, places)) {
      place.weight = weigh(*block, loops);
      place.must_stay =
          block->isEntryBlock() || block->hasAddressTaken() || llvm::any_of(*block, needs_its_frame);
      for (const llvm::BasicBlock* predecessor : llvm::predecessors(block)) {
        place.first_predecessor = std::min(place.first_predecessor, numbers.lookup(predecessor));
        place.last_predecessor = std::max(place.last_predecessor, numbers.lookup(predecessor));
      }
    }
    return places;
  }

  // Returns the weight that it took away.
  uint64_t cut(llvm::Function& function) const {
    split_heavy_blocks(function);
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    const Blocks blocks = order_blocks(function, loops);
    const std::vector<Place> places = describe(blocks, loops);
    const llvm::CodeExtractorAnalysisCache cache(function);
    uint64_t taken = 0;
    for (size_t start = 0; start < blocks.size();) {
      const size_t end = end_of_piece(places, start);
      if (end == start) {
        ++start;
        continue;
      }
      llvm::CodeExtractor extractor(llvm::ArrayRef(blocks).slice(start, end - start), nullptr, false, nullptr,
                                    nullptr, nullptr, false, false, nullptr, "part");
      if (llvm::Function* piece = extractor.extractCodeRegion(cache)) {
        piece->removeFnAttr(llvm::Attribute::AlwaysInline);
        piece->addFnAttr(llvm::Attribute::NoInline);
        for (size_t i = start; i < end; ++i) taken += places[i].weight;
      }
      start = end;
    }
    return taken;
  }

  llvm::DenseMap<const llvm::Function*, uint64_t> inlined_weights_;
};

}  // namespace

void cut_long_functions(llvm::Module& module) {
  std::vector<llvm::Function*> callees_first;
  const llvm::CallGraph calls(module);
  for (auto component = llvm::scc_begin(&calls); !component.isAtEnd(); ++component) {
    for (const llvm::CallGraphNode* node : *component) {
      if (node->getFunction() && !node->getFunction()->isDeclaration())
        callees_first.push_back(node->getFunction());
    }
  }
  Cutter cutter;
  for (llvm::Function* function : callees_first) cutter.run(*function);
}

}  // namespace vole::codegen
