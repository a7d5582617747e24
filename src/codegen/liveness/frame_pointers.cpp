// The analysis ignores the order of instructions and the fields of objects. It follows integers as it does
// pointers, and takes any instruction to give a result that leads where its operands do.
#include "codegen/liveness/frame_pointers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "codegen/liveness/annotations.h"

namespace vole::codegen::liveness {
namespace {

// Larger sets would make the time grow with the cube of a function's size.
constexpr unsigned most_in_a_set = 32;

}  // namespace

FramePointers::FramePointers(const llvm::Function& function, const std::vector<llvm::AllocaInst*>& objects)
    : objects_(objects), outside_(objects.size()), contents_(outside_), lost_(outside_ + 1) {
  lost_.set(outside_);
  for (unsigned object = 0; object < outside_; ++object) pointees_[objects[object]].set(object);
  while (std::exchange(changed_, false)) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const Objects result = result_of(instruction);
      if (!instruction.getType()->isVoidTy() && !result.empty()) merge(pointees_[&instruction], result);
    }
  }
}

void FramePointers::lose(const Objects& objects) {
  for (const unsigned object : reached_from(objects)) {
    changed_ |= !lost_[object];
    lost_.set(object);
  }
}

// An object for which the set has no room is lost, and then the outside can stand for it.
void FramePointers::merge(Objects& to, const Objects& from) {
  for (unsigned object : from) {
    if (to.test(object)) continue;
    if (to.count() >= most_in_a_set) {
      Objects left_out;
      left_out.set(std::exchange(object, outside_));
      lose(left_out);
    }
    changed_ |= to.test_and_set(object);
  }
}

FramePointers::Objects FramePointers::pointees(const llvm::Value* value) const {
  Objects found = pointees_.lookup(value);
  if (!llvm::isa<llvm::Instruction>(value)) found.set(outside_);
  return found;
}

// All that a lost object leads to is lost too, so there is no need to follow it.
FramePointers::Objects FramePointers::reached_from(Objects objects) const {
  llvm::SmallVector<unsigned> pending;
  for (const unsigned object : objects) pending.push_back(object);
  while (!pending.empty()) {
    const unsigned object = pending.pop_back_val();
    if (lost_[object]) continue;
    for (const unsigned inner : contents_[object]) {
      if (objects.test_and_set(inner)) pending.push_back(inner);
    }
  }
  return objects;
}

FramePointers::Objects FramePointers::loaded_from(const llvm::Value* address) const {
  Objects loaded;
  loaded.set(outside_);
  for (const unsigned object : pointees(address)) {
    if (!lost_[object]) loaded |= contents_[object];
  }
  return loaded;
}

void FramePointers::store(const Objects& places, const Objects& stored) {
  for (const unsigned place : places) lost_[place] ? lose(stored) : merge(contents_[place], stored);
}

// A callee may return anything that it is given, and store that in whatever it may write to. It keeps the
// objects that are not confined.
FramePointers::Objects FramePointers::call(const llvm::CallBase& call) {
  Objects direct;
  bool has_result_outside = false;  // A very large result is in a block of the heap.
  for (const llvm::Use& argument : call.args()) {
    const Objects own = pointees(argument);
    direct |= own;
    has_result_outside |=
        call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::NoAlias) && own.test(outside_);
  }
  Objects given = reached_from(direct);
  given.reset(outside_);
  Objects kept;
  for (const unsigned object : given) {
    if (!objects_[object]->hasMetadata(confined_metadata)) kept.set(object);
  }
  lose(has_result_outside || given.count() > most_in_a_set ? given : kept);
  store(given, given);
  given.set(outside_);
  return given;
}

FramePointers::Objects FramePointers::result_of(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return loaded_from(load->getPointerOperand());
  if (const auto* write = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    store(pointees(write->getPointerOperand()), pointees(write->getValueOperand()));
    return {};
  }
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    store(pointees(copy->getRawDest()), loaded_from(copy->getRawSource()));
    return {};
  }
  if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction); step && step->isInBounds())
    return pointees(step->getPointerOperand());
  if (llvm::isa<llvm::MemSetInst, llvm::CmpInst>(instruction) || instruction.isLifetimeStartOrEnd())
    return {};
  if (pointees_.contains(&instruction) && llvm::isa<llvm::AllocaInst>(instruction)) return {};
  const auto* made = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (made && made->getIntrinsicID() == llvm::Intrinsic::fake_use) return {};
  if (made && !(llvm::isa<llvm::IntrinsicInst>(made) && made->doesNotAccessMemory())) return call(*made);

  Objects result;
  for (const llvm::Value* operand : instruction.operand_values()) result |= pointees(operand);
  // An atomic operation, or one that is not known here.
  if (instruction.mayReadOrWriteMemory()) lose(result);
  if (!llvm::isa<llvm::PHINode>(instruction)) result.set(outside_);
  return result;
}

FramePointers::Objects FramePointers::targets(const llvm::Value* value) const {
  Objects found = pointees_.lookup(value);
  found.reset(outside_);
  return found;
}

FramePointers::Objects FramePointers::reachable(const llvm::Value* value) const {
  Objects found = reached_from(pointees_.lookup(value));
  found.reset(outside_);
  return found;
}

}  // namespace vole::codegen::liveness
