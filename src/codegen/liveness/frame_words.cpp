// A preserved register, a spill slot or an argument on the stack may be cleared where no path of the machine
// code reads it before writing it. Any other part of a frame may be cleared before its first use.
//
// Two passes over machine code. The first runs after register allocation, while each access to the frame
// still names its object. The second runs once the frame is laid out, and clears the gaps between objects,
// along with what the first would have cleared on entry, since neighbours take fewer instructions.
#include "codegen/liveness/frame_words.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

#include "codegen/liveness/annotations.h"
#include "codegen/liveness/collecting_calls.h"
#include "codegen/liveness/machine_flow.h"

namespace vole::codegen::liveness {
namespace {

using Block = llvm::MachineBasicBlock;

// What the first pass leaves for the second.
struct Handover {
  std::optional<InstructionSet> set;
  const llvm::MachineFunction* function = nullptr;  // Null unless a call in it may collect.
  int objects = 0;
  int64_t outgoing_bytes = 0;
  bool takes_entry = false;  // Whether the second pass is sure to reach all of the frame.
  llvm::SmallVector<FrameRange> on_entry;
};

// Whether each object will be at its offset plus the frame's size from the stack pointer.
bool has_plain_frame(const llvm::MachineFunction& function) {
  return !function.getFrameInfo().hasVarSizedObjects() && !function.getFunction().isVarArg() &&
         !function.getSubtarget().getRegisterInfo()->hasStackRealignment(function);
}

// The registers that are live in a block, from its end backwards.
class LiveRegisters {
 public:
  explicit LiveRegisters(Block& block)
      : live_(*block.getParent()->getSubtarget().getRegisterInfo()), place_(block.end()) {
    live_.addLiveOuts(block);
  }

  // Each place must be no later than the last.
  const llvm::LivePhysRegs& before(Block::iterator place) {
    while (place_ != place) {
      if (!(--place_)->isDebugInstr()) live_.stepBackward(*place_);
    }
    return live_;
  }

 private:
  llvm::LivePhysRegs live_;
  Block::iterator place_;
};

void clear_dead_locations(llvm::MachineFunction& function, Handover& handover, MachineFlow& machine,
                          const llvm::MachineDominatorTree& tree) {
  const InstructionSet& set = *handover.set;
  const llvm::MachineLoopInfo loops(const_cast<llvm::MachineDominatorTree&>(tree));
  const llvm::MachineBranchProbabilityInfo odds;
  llvm::MachineBlockFrequencyInfo frequencies;
  frequencies.calculate(function, odds, loops);
  for (const auto& [number, block] : llvm::enumerate(machine.blocks))
    machine.flow.blocks[number].frequency = frequencies.getBlockFreqRelativeToEntryBlock(block);

  const std::vector<Clearing> clearings = plan_clearings(machine.flow);
  std::optional<LiveRegisters> live;
  const Block* current = nullptr;
  for (const Clearing& clearing : llvm::reverse(clearings)) {
    Block& block = *machine.blocks[clearing.block];
    if (std::exchange(current, &block) != &block) live.emplace(block);
    llvm::MachineInstr* next = machine.instructions[clearing.block][clearing.step];
    const Block::iterator place = next ? Block::iterator(next) : block.end();
    ClearingCode code(set, block, place, live->before(place));
    llvm::SmallVector<FrameRange> ranges;
    for (const unsigned location : clearing.locations) {
      if (location < machine.flow.registers) {
        code.clear(set.registers[location]);
        continue;
      }
      const FrameRange& range = machine.range_of(location);
      const bool is_argument = range.object && function.getFrameInfo().isFixedObjectIndex(*range.object);
      if (is_argument) function.getFrameInfo().setIsImmutableObjectIndex(*range.object, false);
      const bool is_on_entry = clearing.block == 0 && clearing.step == 0 && !is_argument;
      (is_on_entry && handover.takes_entry ? handover.on_entry : ranges).push_back(range);
    }
    code.clear(ranges);
  }
}

// Of an object that is no alloca, such as room for a call's results, nothing is known.
llvm::SmallVector<FrameRange> unwritten_parts(const llvm::MachineFrameInfo& frame, int object) {
  const llvm::AllocaInst* source = frame.getObjectAllocation(object);
  const llvm::MDNode* listed = source ? source->getMetadata(unwritten_metadata) : nullptr;
  if (frame.getObjectAlign(object) < word_bytes) return {};
  if (!listed) return {{object, 0, frame.getObjectSize(object) / word_bytes * word_bytes}};
  const auto number = [&](unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(listed->getOperand(index))->getSExtValue();
  };
  llvm::SmallVector<FrameRange> parts;
  for (unsigned index = 0; index < listed->getNumOperands(); index += 2)
    parts.push_back({object, number(index), number(index + 1)});
  return parts;
}

// An object can be in use from the moment that its address is taken. So it is cleared at the start of a block
// that runs at most once, and that comes before each mention of it and each collection.
void clear_unwritten_objects(llvm::MachineFunction& function, Handover& handover,
                             const llvm::MachineDominatorTree& tree, Block& before_collections) {
  const InstructionSet& set = *handover.set;
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  llvm::DenseMap<int, Block*> starts;
  llvm::DenseSet<const Block*> repeated;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    if (component.hasCycle()) repeated.insert_range(*component);
    for (Block* block : *component) {
      for (const llvm::MachineInstr& instruction : *block) {
        for (const llvm::MachineOperand& operand : instruction.operands()) {
          if (!operand.isFI() || instruction.isDebugInstr()) continue;
          // Objects that are mapped to one block of the frame can be reached from each other's addresses.
          const int object = operand.getIndex();
          const bool is_mapped = object >= 0 && frame.isObjectPreAllocated(object);
          Block*& start =
              starts.try_emplace(is_mapped ? INT_MAX - 1 : object, &before_collections).first->second;
          start = tree.findNearestCommonDominator(start, block);
        }
      }
    }
  }
  llvm::MachineInstr* mark = frame_fits_mark(function);
  llvm::MapVector<Block*, llvm::SmallVector<FrameRange>> work;
  for (int object = 0; object < frame.getObjectIndexEnd(); ++object) {
    if (frame.isDeadObjectIndex(object) || frame.isSpillSlotObjectIndex(object) ||
        frame.isVariableSizedObjectIndex(object))
      continue;
    const llvm::SmallVector<FrameRange> parts = unwritten_parts(frame, object);
    const bool loops = llvm::any_of(parts, ClearingCode::is_long);
    const auto suits = [&](Block& block) {
      return !repeated.contains(&block) &&
             (!loops ||
              ClearingCode(set, block, block.begin(), LiveRegisters(block).before(block.begin())).can_fill());
    };
    Block* start =
        starts.lookup_or(frame.isObjectPreAllocated(object) ? INT_MAX - 1 : object, &before_collections);
    while (start != &function.front() && !suits(*start)) start = tree.getNode(start)->getIDom()->getBlock();
    // The check is the first thing that the function does, so no object is in use ahead of the mark.
    if (mark && tree.dominates(start, mark->getParent())) start = mark->getParent();
    if (start == &function.front() && handover.takes_entry) {
      handover.on_entry.append(parts);
    } else if (!repeated.contains(start)) {
      work[start].append(parts);
    }
  }
  for (auto& [block, parts] : work) {
    LiveRegisters live(*block);
    const Block::iterator place =
        mark && block == mark->getParent() ? std::next(Block::iterator(mark)) : block->begin();
    ClearingCode(set, *block, place, live.before(place)).clear(parts);
  }
}

class ClearDeadWords : public llvm::MachineFunctionPass {
 public:
  explicit ClearDeadWords(std::shared_ptr<Handover> handover)
      : MachineFunctionPass(identity), handover_(std::move(handover)) {}

  llvm::StringRef getPassName() const override { return "Clear dead pointers"; }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    handover_->function = nullptr;
    if (!is_cleared(function.getFunction())) return false;
    const llvm::MachineDominatorTree tree(function);
    Block* before_collections = nullptr;
    for (Block& block : function) {
      const auto collects = [](const llvm::MachineInstr& instruction) { return may_collect(instruction); };
      if (!tree.isReachableFromEntry(&block) || llvm::none_of(block, collects)) continue;
      before_collections =
          before_collections ? tree.findNearestCommonDominator(before_collections, &block) : &block;
    }
    if (!before_collections) return false;
    if (!handover_->set) handover_->set.emplace(function.getSubtarget());
    MachineFlow machine(function, *handover_->set);
    constexpr uint64_t room_for_saved_registers = 256;
    const uint64_t bytes = function.getFrameInfo().estimateStackSize(function) + machine.outgoing_bytes;
    handover_->takes_entry = has_plain_frame(function) && !frame_fits_mark(function) &&
                             std::cmp_less(bytes + room_for_saved_registers, handover_->set->reach);
    handover_->on_entry.clear();
    clear_dead_locations(function, *handover_, machine, tree);
    clear_unwritten_objects(function, *handover_, tree, *before_collections);
    handover_->function = &function;
    handover_->objects = function.getFrameInfo().getObjectIndexEnd();
    handover_->outgoing_bytes = machine.outgoing_bytes;
    return true;
  }

 private:
  static inline char identity = 0;
  std::shared_ptr<Handover> handover_;
};

// Clears words of the frame where the prologue ends, when none of them is in use yet. If it has
// to wait for a check of the stack, it clears only the words that belong to no object.
class ClearPadding : public llvm::MachineFunctionPass {
 public:
  explicit ClearPadding(std::shared_ptr<Handover> handover)
      : MachineFunctionPass(identity), handover_(std::move(handover)) {}

  llvm::StringRef getPassName() const override { return "Clear the padding in frames"; }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    if (handover_->function != &function || !has_plain_frame(function)) return false;
    // Registers that a library routine saves have no objects, so where they lie is not known.
    const std::vector<llvm::CalleeSavedInfo>& saved = function.getFrameInfo().getCalleeSavedInfo();
    if (saved.empty() || llvm::any_of(saved, [](const auto& each) { return each.getFrameIdx() < 0; }))
      return false;
    llvm::MachineInstr* last = end_of_prologue(function);
    llvm::MachineInstr* fits = frame_fits_mark(function);
    if (last && fits) last = last->getParent()->isEntryBlock() ? fits : nullptr;
    const llvm::SmallVector<FrameRange> gaps =
        gaps_in(function.getFrameInfo(), /*is_in_use=*/fits != nullptr);
    if (gaps.empty() || !last) return false;
    Block& block = *last->getParent();
    Block::iterator place = std::next(Block::iterator(last));
    while (place != block.end() && place->isCFIInstruction()) ++place;
    LiveRegisters live(block);
    ClearingCode(*handover_->set, block, place, live.before(place)).clear(gaps);
    return true;
  }

 private:
  static llvm::MachineInstr* end_of_prologue(llvm::MachineFunction& function) {
    for (Block& block : function) {
      for (llvm::MachineInstr& instruction : llvm::reverse(block)) {
        if (instruction.getFlag(llvm::MachineInstr::FrameSetup) && !instruction.isCFIInstruction())
          return &instruction;
      }
    }
    return nullptr;
  }

  llvm::SmallVector<FrameRange> gaps_in(const llvm::MachineFrameInfo& frame, bool is_in_use) const {
    const auto start_of = [&](int object) {
      return frame.getObjectOffset(object) + static_cast<int64_t>(frame.getStackSize());
    };
    // There may be padding among the saved registers too, in front of those of the FPU.
    int64_t end = 0;
    for (const llvm::CalleeSavedInfo& saved : frame.getCalleeSavedInfo())
      end = std::max(end, std::min(start_of(saved.getFrameIdx()), handover_->set->reach));
    llvm::BitVector is_stale(end / word_bytes, true);
    const auto mark = [&](int64_t start, int64_t bytes, bool stale) {
      const int64_t last = std::min<int64_t>((start + bytes) / word_bytes, is_stale.size());
      for (int64_t word = start / word_bytes; word < last; ++word) is_stale[word] = stale;
    };
    mark(0, handover_->outgoing_bytes, false);
    for (int object = 0; object < handover_->objects; ++object) {
      if (frame.isDeadObjectIndex(object)) continue;
      if (is_in_use) {
        mark(start_of(object), frame.getObjectSize(object) + word_bytes - 1, false);
      } else if (frame.getObjectAlign(object) >= word_bytes) {
        mark(start_of(object), frame.getObjectSize(object), false);
      }
    }
    for (const FrameRange& range : handover_->on_entry) {
      if (!range.object || !frame.isDeadObjectIndex(*range.object))
        mark((range.object ? start_of(*range.object) : 0) + range.offset, range.bytes, true);
    }
    int64_t first_saved = end;
    for (const llvm::CalleeSavedInfo& saved : frame.getCalleeSavedInfo()) {
      mark(start_of(saved.getFrameIdx()), frame.getObjectSize(saved.getFrameIdx()), false);
      first_saved = std::min(first_saved, start_of(saved.getFrameIdx()));
    }
    // In a long range, a few more words cost less than a new start, if they are not in use.
    llvm::SmallVector<FrameRange> gaps;
    for (const int64_t word : is_stale.set_bits()) {
      const int64_t offset = word * word_bytes;
      const bool may_bridge = !gaps.empty() && !is_in_use && offset < first_saved;
      const int64_t widest_bridge = may_bridge ? gaps.back().bytes / 4 : 0;
      if (gaps.empty() || offset - gaps.back().offset - gaps.back().bytes > widest_bridge)
        gaps.push_back({std::nullopt, offset});
      gaps.back().bytes = offset + word_bytes - gaps.back().offset;
    }
    return gaps;
  }

  static inline char identity = 0;
  std::shared_ptr<Handover> handover_;
};

void add_passes(llvm::TargetMachine& machine, llvm::PassManagerBase& /*passes*/,
                llvm::TargetPassConfig* config) {
  const auto handover = std::make_shared<Handover>();
  // The last pass before LLVM decides where the prologue goes.
  const llvm::AnalysisID last = machine.getOptLevel() == llvm::CodeGenOptLevel::None
                                    ? &llvm::FixupStatepointCallerSavedID
                                    : &llvm::PostRAMachineSinkingID;
  config->insertPass(last, new ClearDeadWords(handover));
  config->insertPass(&llvm::PrologEpilogCodeInserterID, new ClearPadding(handover));
}

}  // namespace

void install_frame_word_passes() { static const llvm::RegisterTargetPassConfigCallback callback(add_passes); }

}  // namespace vole::codegen::liveness
