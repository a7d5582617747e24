// Machine code has no types, so what may point into the heap is told from the LLVM IR behind parameters,
// results and loads. A wrong guess there costs an instruction or keeps garbage, and never clears a live word.
#include "codegen/liveness/machine_flow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/Instructions.h>

#include "codegen/liveness/annotations.h"
#include "codegen/liveness/collecting_calls.h"
#include "codegen/liveness/result_objects.h"

namespace vole::codegen::liveness {
namespace {

// Short stores reach this far above the stack pointer on every CPU.
constexpr int64_t most_outgoing_bytes = 1020;

const llvm::Function* callee_of(const llvm::MachineInstr& call) {
  for (const llvm::MachineOperand& operand : call.operands()) {
    if (operand.isGlobal())
      return llvm::dyn_cast_or_null<llvm::Function>(operand.getGlobal()->getAliaseeObject());
  }
  return nullptr;
}

bool calls_helper(const llvm::MachineInstr& call) {
  return llvm::any_of(call.operands(),
                      [](const llvm::MachineOperand& operand) { return operand.isSymbol(); });
}

// Whether this word of a list of arguments or results may be a pointer. Only types of one word have a sure
// place.
bool may_be_pointer(llvm::ArrayRef<llvm::Type*> types, size_t word) {
  const auto is_word = [](const llvm::Type* type) {
    return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 8 * word_bytes);
  };
  if (word < types.size() && llvm::all_of(types.take_front(word + 1), is_word))
    return types[word]->isPointerTy();
  return llvm::any_of(types.drop_while(is_word),
                      [](const llvm::Type* type) { return type->isPointerTy() || type->isAggregateType(); });
}

// LLVM copies small structs as integers, so an integer that is only stored again may be a pointer too.
bool may_load_pointer(const llvm::MachineMemOperand* access) {
  if (!access->isLoad() || access->isInvariant()) return false;
  if (access->getSize().hasValue() && access->getSize().getValue() < word_bytes) return false;
  if (const llvm::PseudoSourceValue* source = access->getPseudoValue()) return !source->isConstantPool();
  const llvm::Value* address = access->getValue();
  if (!address || !address->hasUseList()) return true;
  bool is_loaded = false;
  constexpr size_t most_users = 16;
  for (const auto& [index, user] : llvm::enumerate(address->users())) {
    if (index == most_users) break;
    if (!llvm::isa<llvm::LoadInst>(user)) continue;
    if (user->getType()->isPointerTy() || llvm::all_of(user->users(), llvm::IsaPred<llvm::StoreInst>))
      return true;
    is_loaded = true;
  }
  return !is_loaded;
}

}  // namespace

bool may_collect(const llvm::MachineInstr& instruction) {
  if (!instruction.isCall() || instruction.isReturn()) return false;
  const llvm::Function* callee = callee_of(instruction);
  return callee ? may_collect(*callee, instruction.getMF()->getFunction()) : !calls_helper(instruction);
}

llvm::MachineInstr* frame_fits_mark(llvm::MachineFunction& function) {
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      if (instruction.isInlineAsm() &&
          llvm::StringRef(instruction.getOperand(0).getSymbolName()) == frame_fits_text)
        return &instruction;
    }
  }
  return nullptr;
}

MachineFlow::MachineFlow(llvm::MachineFunction& function, const InstructionSet& set)
    : function_(function), set_(set), target_(*function.getSubtarget().getInstrInfo()) {
  flow.locations = flow.registers = set.registers.size();
  // The other registers do not outlast a call, and are followed only for what is copied from them.
  const llvm::MachineRegisterInfo& uses = function.getRegInfo();
  Locations preserved;
  for (const llvm::MCPhysReg* saved = uses.getCalleeSavedRegs(); *saved != 0; ++saved) {
    if (!uses.isReserved(*saved)) append_registers(preserved, *saved);
  }
  const unsigned return_address = set.is_riscv ? 1 : 14;
  for (unsigned number = 0; number < flow.registers; ++number) {
    if (number == return_address || !llvm::is_contained(preserved, number))
      flow.read_unseen.push_back(number);
  }
  add_slots();
  add_results();
  add_outgoing_words();
  note_parameters();

  llvm::append_range(blocks, llvm::ReversePostOrderTraversal<llvm::MachineFunction*>(&function));
  llvm::DenseMap<const llvm::MachineBasicBlock*, unsigned> numbers;
  for (const auto& [number, block] : llvm::enumerate(blocks)) numbers[block] = number;
  const llvm::MachineInstr* awaited = frame_fits_mark(function);
  for (llvm::MachineBasicBlock* block : blocks) {
    FlowBlock& made = flow.blocks.emplace_back();
    std::vector<llvm::MachineInstr*>& own = instructions.emplace_back();
    for (const llvm::MachineBasicBlock* next : block->successors()) made.successors.push_back(numbers[next]);
    for (llvm::MachineInstr& instruction : *block) {
      if (instruction.isDebugInstr()) continue;
      made.steps.push_back(step_of(instruction));
      note_results(instruction, made.steps.back());
      made.steps.back().is_place = !awaited && (own.empty() || !own.back()->isTerminator());
      if (&instruction == awaited) awaited = nullptr;
      own.push_back(&instruction);
    }
    // A block that falls into the next has a place at its end too.
    if (own.empty() || !own.back()->isTerminator()) {
      made.steps.push_back({.is_place = !awaited});
      own.push_back(nullptr);
    }
  }
}

unsigned MachineFlow::add_location(const FrameRange& range) {
  ranges_.push_back(range);
  return flow.locations++;
}

// An argument on the stack is a location only if it is just loaded, so that its address is nowhere else.
void MachineFlow::add_slots() {
  const llvm::MachineFrameInfo& frame = function_.getFrameInfo();
  llvm::DenseMap<int, bool> is_only_loaded;
  for (const llvm::MachineBasicBlock& block : function_) {
    for (const llvm::MachineInstr& instruction : block) {
      for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (!operand.isFI() || instruction.isDebugInstr()) continue;
        int loaded = 0;
        is_only_loaded.try_emplace(operand.getIndex(), true).first->second &=
            target_.isLoadFromStackSlot(instruction, loaded).isValid();
      }
    }
  }
  for (int object = frame.getObjectIndexBegin(); object < frame.getObjectIndexEnd(); ++object) {
    if (frame.isDeadObjectIndex(object) || flow.locations >= most_locations) continue;
    const int64_t bytes = frame.getObjectSize(object);
    if (frame.isFixedObjectIndex(object)) {
      if (bytes != word_bytes || !is_only_loaded.lookup(object) || !frame.isImmutableObjectIndex(object) ||
          function_.getFunction().isVarArg()) {
        continue;
      }
      incoming_.push_back(slots_[object] = add_location({object, 0, bytes}));
    } else if (frame.isSpillSlotObjectIndex(object)) {
      flow.dirty_at_entry.push_back(slots_[object] = add_location({object, 0, bytes}));
    }
  }
}

void MachineFlow::add_results() {
  for (const FrameRange& word : pointers_in_results(function_)) {
    if (flow.locations >= most_locations) break;
    flow.dead_only_at_calls.push_back(add_location(word));
    results_[*word.object].push_back(flow.dead_only_at_calls.back());
  }
}

// The call that fills an object mostly follows the taking of its address. Failing that, a load shows it
// filled.
void MachineFlow::note_results(const llvm::MachineInstr& instruction, Step& step) {
  if (instruction.isCall()) step.dirties.append(std::exchange(next_results_, {}));
  for (const llvm::MachineOperand& operand : instruction.operands()) {
    if (operand.isFI())
      (instruction.mayLoad() ? step.dirties : next_results_).append(results_.lookup(operand.getIndex()));
  }
  for (const llvm::MachineMemOperand* access : instruction.memoperands()) {
    if (const std::optional<int> object = object_of(*access)) step.dirties.append(results_.lookup(*object));
  }
}

void MachineFlow::add_outgoing_words() {
  first_outgoing_ = flow.locations;
  if (!function_.getSubtarget().getFrameLowering()->hasReservedCallFrame(function_)) return;
  for (const llvm::MachineBasicBlock& block : function_) {
    for (const llvm::MachineInstr& instruction : block) {
      if (target_.isFrameSetup(instruction))
        outgoing_bytes = std::max(outgoing_bytes, target_.getFrameSize(instruction));
    }
  }
  for (int64_t offset = 0; offset + word_bytes <= std::min(outgoing_bytes, most_outgoing_bytes);
       offset += word_bytes)
    flow.dirty_at_entry.push_back(add_location({std::nullopt, offset, word_bytes}));
}

void MachineFlow::note_parameters() {
  const llvm::Function& source = function_.getFunction();
  const llvm::ArrayRef<llvm::Type*> types = source.getFunctionType()->params();
  Locations registers;
  llvm::append_range(registers,
                     llvm::seq(set_.first_argument, set_.first_argument + set_.argument_registers));
  // Between a program's own functions, RISC-V passes four more words in t3 to t6.
  if (set_.is_riscv && source.getCallingConv() == llvm::CallingConv::Fast) registers.append({28, 29, 30, 31});
  for (const auto& [word, location] : llvm::enumerate(registers)) {
    if (may_be_pointer(types, word)) flow.dirty_at_entry.push_back(location);
  }
  for (const unsigned location : incoming_) {
    const int64_t offset = function_.getFrameInfo().getObjectOffset(*range_of(location).object);
    if (may_be_pointer(types, registers.size() + offset / word_bytes))
      flow.dirty_at_entry.push_back(location);
  }
}

void MachineFlow::append_registers(Locations& to, llvm::Register physical) const {
  const llvm::TargetRegisterInfo& names = *function_.getSubtarget().getRegisterInfo();
  if (!physical.isPhysical()) return;
  // The number is the encoding, which registers of other kinds share. A pair is found through its halves.
  for (const llvm::MCPhysReg part : names.subregs_inclusive(physical)) {
    const unsigned number = names.getEncodingValue(part);
    if (number < flow.registers && set_.registers[number] == part) to.push_back(number);
  }
}

void MachineFlow::append_outgoing(Locations& to, int64_t offset, int64_t bytes) const {
  for (int64_t word = offset / word_bytes; word * word_bytes < offset + bytes; ++word) {
    if (word >= 0 && first_outgoing_ + word < flow.locations) to.push_back(first_outgoing_ + word);
  }
}

void MachineFlow::note_call(const llvm::MachineInstr& call, Step& step) const {
  // A tail call may pass on the arguments that it found on the stack without touching them.
  if (call.isReturn()) step.reads.append(incoming_);
  step.collects = may_collect(call);
  step.sources.clear();
  const llvm::Function* callee = callee_of(call);
  step.is_reentry = callee && callee->hasFnAttribute(llvm::Attribute::ReturnsTwice);
  if (calls_helper(call)) return;
  llvm::Type* result = callee ? callee->getReturnType() : nullptr;
  for (const unsigned location : step.overwrites) {
    if (location < set_.first_argument || location >= set_.first_argument + set_.argument_registers) continue;
    if (!result || may_be_pointer(result->isStructTy() ? result->subtypes() : llvm::ArrayRef(result),
                                  location - set_.first_argument)) {
      step.dirties.push_back(location);
    }
  }
}

void MachineFlow::note_memory(const llvm::MachineInstr& instruction, Step& step) const {
  for (const llvm::MachineOperand& operand : instruction.operands()) {
    const auto slot = operand.isFI() ? slots_.find(operand.getIndex()) : slots_.end();
    if (slot == slots_.end()) continue;
    int object = 0;
    // A spill slot holds one value at a time, so a spill ends the life of whatever was in it.
    if (target_.isStoreToStackSlot(instruction, object)) {
      step.overwrites.push_back(slot->second);
    } else {
      step.reads.push_back(slot->second);
      step.sources.push_back(slot->second);
      if (instruction.mayStore()) step.dirties.push_back(slot->second);
    }
    return;
  }
  if (instruction.mayLoad()) {
    // A loaded value owes nothing to its address, but an address that steps on stays what it was.
    llvm::erase_if(step.sources, [&](unsigned source) {
      return instruction.getNumExplicitDefs() < 2 || !llvm::is_contained(step.overwrites, source);
    });
    if (instruction.memoperands_empty() || llvm::any_of(instruction.memoperands(), may_load_pointer))
      step.dirties = step.overwrites;
  }
  for (const llvm::MachineMemOperand* access : instruction.memoperands()) {
    const llvm::PseudoSourceValue* place = access->getPseudoValue();
    if (!access->isStore() || !place || !place->isStack() || !access->getSize().hasValue()) continue;
    // The offset is only a hint, so the word counts as read too, and no wrong one can end an argument's life.
    const auto bytes = static_cast<int64_t>(access->getSize().getValue());
    append_outgoing(step.overwrites, access->getOffset(), bytes);
    append_outgoing(step.reads, access->getOffset(), bytes);
  }
}

Step MachineFlow::step_of(const llvm::MachineInstr& instruction) const {
  Step step;
  if (target_.isFrameInstr(instruction)) {
    // Between this pair, the words that the call takes are the call's, whatever writes them.
    append_outgoing(target_.isFrameSetup(instruction) ? step.overwrites : step.reads, 0,
                    target_.getFrameSize(instruction));
    return step;
  }
  for (const llvm::MachineOperand& operand : instruction.operands()) {
    if (!operand.isReg()) continue;
    if (operand.readsReg()) append_registers(step.reads, operand.getReg());
    if (operand.isDef()) append_registers(step.overwrites, operand.getReg());
  }
  step.sources = step.reads;
  if (target_.isPredicated(instruction)) step.reads.append(step.overwrites);
  instruction.isCall() ? note_call(instruction, step) : note_memory(instruction, step);
  // The stack pointer and the like never lead into the heap, whatever an instruction is said to do to them.
  const auto is_reserved = [&](unsigned location) {
    return location < flow.registers && function_.getRegInfo().isReserved(set_.registers[location]);
  };
  llvm::erase_if(step.overwrites, is_reserved);
  llvm::erase_if(step.dirties, is_reserved);
  return step;
}

}  // namespace vole::codegen::liveness
