// A pointer in an alloca may be cleared where no path from there reads it, provided that the function can see
// every way to the alloca (frame_pointers.h). One that it cannot see every way to, or that has a volatile
// access, may be cleared only where LLVM's marker ends its life.
#include "codegen/liveness/stack_objects.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <set>

#include "codegen/liveness/annotations.h"
#include "codegen/liveness/clearing_plan.h"
#include "codegen/liveness/collecting_calls.h"
#include "codegen/liveness/frame_pointers.h"

namespace vole::codegen::liveness {
namespace {

// Bytes of one stack object.
struct Part {
  unsigned object;
  uint64_t offset;
  uint64_t bytes;

  uint64_t end() const { return offset + bytes; }
};

// The locations of a Flow.
class Parts {
 public:
  explicit Parts(size_t objects) : by_object_(objects) {}

  void add(const Part& part) {
    by_object_[part.object].push_back(all.size());
    all.push_back(part);
  }
  const Locations& of(unsigned object) const { return by_object_[object]; }
  void append(Locations& to, const FramePointers::Objects& objects) const {
    for (const unsigned object : objects) to.append(of(object));
  }
  void append_touched(Locations& to, const Part& access) const {
    for (const unsigned part : of(access.object)) {
      if (all[part].offset < access.end() && access.offset < all[part].end()) to.push_back(part);
    }
  }
  void append_covered(Locations& to, const Part& access) const {
    for (const unsigned part : of(access.object)) {
      if (access.offset <= all[part].offset && all[part].end() <= access.end()) to.push_back(part);
    }
  }

  std::vector<Part> all;

 private:
  std::vector<Locations> by_object_;
};

bool may_point_to_heap(const llvm::Value* value) {
  return !llvm::isa<llvm::Constant, llvm::AllocaInst>(llvm::getUnderlyingObject(value));
}

// Where the function goes on after the second return of this call, if a plain test of the result tells.
const llvm::BasicBlock* second_return_of(const llvm::CallBase& call) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(call.getParent()->getTerminator());
  const auto* test =
      branch && branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  if (!test || !test->isEquality()) return nullptr;
  const auto* zero = llvm::dyn_cast<llvm::ConstantInt>(test->getOperand(1));
  if (test->getOperand(0) != &call || !zero || !zero->isZero()) return nullptr;
  return branch->getSuccessor(test->getPredicate() == llvm::CmpInst::ICMP_NE ? 0 : 1);
}

class StackObjects {
 public:
  StackObjects(llvm::Function& function, std::vector<llvm::AllocaInst*> objects)
      : function_(function), layout_(function.getDataLayout()), objects_(std::move(objects)) {
    for (const auto& [number, object] : llvm::enumerate(objects_)) numbers_[object] = number;
    llvm::append_range(blocks_, llvm::ReversePostOrderTraversal<llvm::Function*>(&function));
  }

  // A word that is unwritten at a collection still shows what an earlier call left there.
  void note_unwritten() const {
    Parts parts(objects_.size());
    unsigned followed = 0;
    for (unsigned object = 0; object < objects_.size() && parts.all.size() < most_locations;
         followed = ++object) {
      const uint64_t bytes = llvm::alignDown(size_of(object), word_bytes);
      const uint64_t each = bytes > uint64_t{most_separate_words} * word_bytes ? bytes : word_bytes;
      for (uint64_t offset = 0; offset < bytes; offset += each) parts.add({object, offset, each});
      if (bytes != 0 && objects_[object]->getAlign() < word_bytes)
        objects_[object]->setAlignment(llvm::Align(word_bytes));
    }
    Flow flow = empty_flow(parts);
    llvm::append_range(flow.dirty_at_entry, llvm::seq(flow.locations));
    for (const auto& [number, block] : llvm::enumerate(blocks_)) {
      for (const llvm::Instruction& instruction : *block) {
        Step step{.collects = collects(instruction)};
        if (const std::optional<Part> write = written_by(instruction))
          parts.append_covered(step.overwrites, *write);
        if (step.collects || !step.overwrites.empty()) flow.blocks[number].steps.push_back(std::move(step));
      }
    }
    llvm::BitVector unwritten(flow.locations);
    for (const Clearing& clearing : plan_clearings(flow)) {
      for (const unsigned part : clearing.locations) unwritten.set(part);
    }
    for (unsigned object = 0; object < followed; ++object) {
      Locations own = parts.of(object);
      llvm::erase_if(own, [&](unsigned part) { return !unwritten[part]; });
      llvm::SmallVector<llvm::Metadata*> ranges;
      for (const Part& run : runs_of(parts, own)) ranges.append({number(run.offset), number(run.bytes)});
      objects_[object]->setMetadata(unwritten_metadata, llvm::MDNode::get(function_.getContext(), ranges));
    }
  }

  void clear_dead() const {
    const Parts parts = pointer_parts();
    if (parts.all.empty()) return;
    const FramePointers pointers(function_, objects_);
    Flow flow = empty_flow(parts);
    for (unsigned object = 0; object < objects_.size(); ++object) {
      if (pointers.is_lost(object)) flow.read_unseen.append(parts.of(object));
    }
    // Only `vole gdb` builds have this symbol. There, the user may look at a variable after its last use.
    if (function_.getParent()->getNamedGlobal("vole_main_executor")) {
      for (const auto& [number, object] : llvm::enumerate(objects_)) {
        if (!llvm::findDVRDeclares(object).empty())
          parts.append(flow.read_unseen, pointers.reachable(object));
      }
    }
    weigh_blocks(flow);
    llvm::SmallPtrSet<const llvm::BasicBlock*, 2> reentries;
    std::vector<std::vector<llvm::Instruction*>> places(blocks_.size());
    for (const auto& [number, block] : llvm::enumerate(blocks_)) {
      bool runs_twice =
          false;  // The optimiser may move loads in between the call and the test of its result.
      for (llvm::Instruction& instruction : *block) {
        if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) continue;
        Step step = step_of(instruction, parts, pointers);
        if (runs_twice) flow.read_unseen.append(step.reads);
        if (instruction.isVolatile()) {
          for (const llvm::Value* operand : instruction.operand_values())
            parts.append(flow.read_unseen, pointers.reachable(operand));
        }
        if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->canReturnTwice()) {
          const llvm::BasicBlock* reentry = second_return_of(*call);
          reentries.insert(reentry);
          step.is_reentry = !reentry;
          runs_twice = true;
        }
        flow.blocks[number].steps.push_back(std::move(step));
        places[number].push_back(&instruction);
      }
    }
    for (const auto& [number, block] : llvm::enumerate(blocks_))
      flow.blocks[number].steps.front().is_reentry |= reentries.contains(block);
    for (const Clearing& clearing : plan_clearings(flow)) {
      for (const Part& run : runs_of(parts, clearing.locations))
        clear(run, *places[clearing.block][clearing.step]);
    }
  }

 private:
  uint64_t size_of(unsigned object) const { return *objects_[object]->getAllocationSize(layout_); }

  llvm::Metadata* number(uint64_t value) const {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(function_.getContext()), value));
  }

  static bool collects(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && may_collect(*call);
  }

  Flow empty_flow(const Parts& parts) const {
    llvm::DenseMap<const llvm::BasicBlock*, unsigned> numbers;
    for (const auto& [number, block] : llvm::enumerate(blocks_)) numbers[block] = number;
    Flow flow{.blocks = std::vector<FlowBlock>(blocks_.size()),
              .locations = static_cast<unsigned>(parts.all.size())};
    for (const auto& [number, block] : llvm::enumerate(blocks_)) {
      for (const llvm::BasicBlock* next : llvm::successors(block))
        flow.blocks[number].successors.push_back(numbers[next]);
    }
    return flow;
  }

  void weigh_blocks(Flow& flow) const {
    const llvm::LoopInfo loops{llvm::DominatorTree(function_)};
    const llvm::BranchProbabilityInfo odds(function_, loops);
    const llvm::BlockFrequencyInfo frequencies(function_, odds, loops);
    for (const auto& [number, block] : llvm::enumerate(blocks_)) {
      flow.blocks[number].frequency = static_cast<double>(frequencies.getBlockFreq(block).getFrequency()) /
                                      static_cast<double>(frequencies.getEntryFreq().getFrequency());
    }
  }

  // The bytes at an address, if it is a fixed offset into one object.
  std::optional<Part> part_at(const llvm::Value* address, uint64_t bytes) const {
    int64_t offset = 0;
    const auto found = numbers_.find(llvm::GetPointerBaseWithConstantOffset(address, offset, layout_));
    if (found == numbers_.end() || offset < 0) return std::nullopt;
    return Part{found->second, static_cast<uint64_t>(offset), bytes};
  }

  std::optional<Part> part_at(const llvm::Value* address, const llvm::Value* length) const {
    const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(length);
    return bytes ? part_at(address, bytes->getZExtValue()) : std::nullopt;
  }

  std::optional<Part> written_by(const llvm::Instruction& instruction) const {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      return part_at(store->getPointerOperand(), layout_.getTypeStoreSize(store->getAccessType()));
    const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
    return bulk ? part_at(bulk->getRawDest(), bulk->getLength()) : std::nullopt;
  }

  // Go's types say where pointers are. For other objects, the pointers that are stored in them do.
  Parts pointer_parts() const {
    std::vector<std::set<int64_t>> offsets(objects_.size());
    for (const llvm::Instruction& instruction : llvm::instructions(function_)) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      const std::optional<Part> write = store ? written_by(*store) : std::nullopt;
      if (write && store->getAccessType()->isPointerTy() && write->offset % word_bytes == 0 &&
          write->end() <= size_of(write->object)) {
        offsets[write->object].insert(static_cast<int64_t>(write->offset));
      }
    }
    Parts parts(objects_.size());
    for (unsigned object = 0; object < objects_.size() && parts.all.size() < most_locations; ++object) {
      std::set<int64_t>& own = offsets[object];
      if (const llvm::MDNode* listed = objects_[object]->getMetadata(pointers_metadata)) {
        own.clear();
        for (const llvm::MDOperand& offset : listed->operands())
          own.insert(llvm::mdconst::extract<llvm::ConstantInt>(offset)->getSExtValue());
      }
      if (own.contains(-1) || own.size() > most_separate_words) {
        parts.add({object, 0, llvm::alignDown(size_of(object), word_bytes)});
        continue;
      }
      for (const uint64_t offset : own) {
        if (offset + word_bytes <= size_of(object)) parts.add({object, offset, word_bytes});
      }
    }
    return parts;
  }

  Step step_of(const llvm::Instruction& instruction, const Parts& parts,
               const FramePointers& pointers) const {
    Step step{.collects = collects(instruction)};
    // Whatever reads through a pointer later is a step of its own, so loads and copies read no deeper.
    const auto read = [&](const llvm::Value* address, const std::optional<Part>& part) {
      part ? parts.append_touched(step.reads, *part) : parts.append(step.reads, pointers.targets(address));
    };
    const auto write = [&](const llvm::Value* address, bool dirties) {
      const std::optional<Part> part = written_by(instruction);
      if (part) parts.append_covered(step.overwrites, *part);
      if (!dirties) return;
      part ? parts.append_touched(step.dirties, *part)
           : parts.append(step.dirties, pointers.targets(address));
    };
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      const llvm::Value* address = load->getPointerOperand();
      read(address, part_at(address, layout_.getTypeStoreSize(load->getType())));
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      write(store->getPointerOperand(), may_point_to_heap(store->getValueOperand()));
    } else if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
      read(copy->getRawSource(), part_at(copy->getRawSource(), copy->getLength()));
      const auto* table =
          llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(copy->getRawSource()));
      write(copy->getRawDest(), !table || !table->isConstant());
    } else if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction)) {
      write(fill->getRawDest(), /*dirties=*/false);
    } else if (const auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(&instruction)) {
      const bool begins = marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
      parts.append(begins ? step.begins : step.ends, pointers.targets(marker->getArgOperand(0)));
    } else if (instruction.mayReadOrWriteMemory() || instruction.mayHaveSideEffects()) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      for (const llvm::Use& operand : instruction.operands()) {
        const FramePointers::Objects reached = pointers.reachable(operand);
        parts.append(step.reads, reached);
        const bool only_reads =
            call && call->isArgOperand(&operand) && call->onlyReadsMemory(operand.getOperandNo());
        if (instruction.mayWriteToMemory() && !only_reads) parts.append(step.dirties, reached);
      }
    }
    return step;
  }

  // Joins neighbouring parts.
  static llvm::SmallVector<Part> runs_of(const Parts& parts, const Locations& locations) {
    llvm::SmallVector<Part> runs;
    for (const unsigned location : locations) {
      const Part& part = parts.all[location];
      if (!runs.empty() && runs.back().object == part.object && runs.back().end() == part.offset) {
        runs.back().bytes += part.bytes;
      } else {
        runs.push_back(part);
      }
    }
    return runs;
  }

  // The code generator drops plain stores to an object whose life is about to end.
  void clear(const Part& run, llvm::Instruction& before) const {
    llvm::IRBuilder<> builder(&before);
    llvm::Value* address = builder.CreateInBoundsPtrAdd(objects_[run.object], builder.getInt32(run.offset));
    if (run.bytes == word_bytes) {
      builder.CreateAlignedStore(builder.getInt32(0), address, llvm::Align(word_bytes), /*isVolatile=*/true);
    } else {
      builder.CreateMemSet(address, builder.getInt8(0), builder.getInt32(run.bytes), llvm::Align(word_bytes),
                           /*isVolatile=*/true);
    }
  }

  llvm::Function& function_;
  const llvm::DataLayout& layout_;
  std::vector<llvm::AllocaInst*> objects_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
  std::vector<llvm::BasicBlock*> blocks_;
};

}  // namespace

void clear_stack_objects(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> objects;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* object = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (object && object->isStaticAlloca()) objects.push_back(object);
  }
  if (objects.empty()) return;
  const StackObjects all(function, std::move(objects));
  all.note_unwritten();
  all.clear_dead();
}

}  // namespace vole::codegen::liveness
