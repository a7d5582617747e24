// The collector finds objects through pointers into them, but LLVM feels free to hold nothing but p-4, or the
// end of an array, and to add the difference at each access. It does so where it has moved address arithmetic
// away from its use, and where the code generator rewrites a loop's addresses. At such accesses a fake use
// keeps the original pointer alive. That costs a register or a stack slot, and no instruction.
#include "codegen/go/live_bases.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace vole::codegen {
namespace {

bool may_collect(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && !llvm::isa<llvm::IntrinsicInst>(call) && !call->onlyReadsMemory() &&
         !call->onlyAccessesArgMemory();
}

llvm::Value* without_offsets(llvm::Value* address) {
  while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address)) address = step->getPointerOperand();
  return address;
}

class LiveBases {
 public:
  LiveBases(llvm::Function& function, bool preempted)
      : tree_(function), loops_(tree_), preempted_(preempted) {
    for (llvm::BasicBlock& block : function) {
      if (llvm::none_of(block, may_collect)) continue;
      collects_ = true;
      for (const llvm::Loop* loop = loops_.getLoopFor(&block); loop; loop = loop->getParentLoop())
        collecting_.insert(loop);
    }
    for (llvm::BasicBlock& block : function) {
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
        if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
          protect(instruction, address);
        } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
          for (llvm::Value* argument : call->args()) protect(instruction, argument);
        }
      }
    }
  }

 private:
  // Whether a step that may leave the object can be followed by a collection before the access.
  bool strays(llvm::Value* address, const llvm::Instruction& access) const {
    while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(address)) {
      if (!step->isInBounds() &&
          (preempted_ || step->getParent() != access.getParent() ||
           std::any_of(std::as_const(*step).getIterator(), access.getIterator(), may_collect))) {
        return true;
      }
      address = step->getPointerOperand();
    }
    return false;
  }

  // Where a pointer that steps through the loop started, or else the pointer itself.
  static llvm::Value* start_of(llvm::Value* base, const llvm::Loop& loop) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(base);
    if (!phi || phi->getParent() != loop.getHeader() || phi->getNumIncomingValues() != 2) return base;
    const unsigned again = loop.contains(phi->getIncomingBlock(0)) ? 0 : 1;
    const bool steps = without_offsets(phi->getIncomingValue(again)) == phi;
    return steps && !loop.contains(phi->getIncomingBlock(1 - again))
               ? without_offsets(phi->getIncomingValue(1 - again))
               : base;
  }

  void protect(llvm::Instruction& access, llvm::Value* address) {
    if (!address->getType()->isPointerTy()) return;
    llvm::Value* base = without_offsets(address);
    bool is_at_risk = strays(address, access);
    const llvm::Loop* loop = loops_.getLoopFor(access.getParent());
    if (loop && !loop->isLoopInvariant(address) && (preempted_ || collecting_.contains(loop))) {
      base = start_of(base, *loop);
      is_at_risk |= loop->isLoopInvariant(base);
    } else if (loop && !loop->isLoopInvariant(address) && collects_) {
      keep_until_loop(start_of(base, *loop), *loop);
    }
    if (is_at_risk) keep(base, access);
  }

  // A loop that cannot collect may still start from an address that was worked out before a collection, for
  // an earlier loop or outside an enclosing one.
  void keep_until_loop(llvm::Value* base, const llvm::Loop& loop) {
    if (!loop.isLoopInvariant(base) || !kept_until_.insert({base, &loop}).second) return;
    for (llvm::BasicBlock* before : llvm::predecessors(loop.getHeader())) {
      if (!loop.contains(before) && tree_.dominates(base, before->getTerminator()))
        keep(base, *before->getTerminator());
    }
  }

  static void keep(llvm::Value* base, llvm::Instruction& until) {
    if (llvm::isa<llvm::Constant, llvm::AllocaInst>(base)) return;
    llvm::IRBuilder<>(&until).CreateIntrinsic(llvm::Intrinsic::fake_use, {}, {base});
  }

  llvm::DominatorTree tree_;
  llvm::LoopInfo loops_;
  bool preempted_;
  bool collects_ = false;
  llvm::DenseSet<std::pair<const llvm::Value*, const llvm::Loop*>> kept_until_;
  llvm::SmallPtrSet<const llvm::Loop*, 8> collecting_;
};

}  // namespace

void keep_bases_live(llvm::Module& module, bool preempted) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) const LiveBases pass(function, preempted);
  }
}

}  // namespace vole::codegen
