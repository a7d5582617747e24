// LLVM does not say why it made an object. One is taken to be for results if it stands for no alloca and no
// register, has the size of some call's results, and the function itself never stores to it. LLVM's other
// objects of that description are for arguments passed by value and for very wide numbers, so a function with
// either is left alone.
#include "codegen/liveness/result_objects.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <set>

#include "codegen/liveness/annotations.h"

namespace vole::codegen::liveness {
namespace {

// Two registers hold so many bytes of results on every CPU.
constexpr uint64_t bytes_in_registers = uint64_t{2} * word_bytes;

bool is_very_wide(const llvm::Value* value) {
  return value->getType()->getPrimitiveSizeInBits() > 8 * bytes_in_registers;
}

// For each size that results have, the offsets at which any of them has a pointer.
std::map<uint64_t, std::set<int64_t>> pointers_by_size(const llvm::Function& function) {
  std::map<uint64_t, std::set<int64_t>> found;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (is_very_wide(&instruction) || llvm::any_of(instruction.operand_values(), is_very_wide)) return {};
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call && call->hasByValArgument()) return {};
    auto* results = call ? llvm::dyn_cast<llvm::StructType>(call->getType()) : nullptr;
    const llvm::StructLayout* layout = results ? function.getDataLayout().getStructLayout(results) : nullptr;
    if (!layout || layout->getSizeInBytes() <= bytes_in_registers) continue;
    for (const auto& [index, type] : llvm::enumerate(results->elements())) {
      if (type->isPointerTy())
        found[layout->getSizeInBytes()].insert(static_cast<int64_t>(layout->getElementOffset(index)));
    }
  }
  return found;
}

llvm::DenseSet<int> objects_stored_to(const llvm::MachineFunction& function) {
  llvm::DenseSet<int> found;
  for (const llvm::MachineBasicBlock& block : function) {
    for (const llvm::MachineInstr& instruction : block) {
      if (!instruction.mayStore()) continue;
      for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (operand.isFI()) found.insert(operand.getIndex());
      }
      for (const llvm::MachineMemOperand* access : instruction.memoperands()) {
        if (const std::optional<int> object = object_of(*access)) found.insert(*object);
      }
    }
  }
  return found;
}

}  // namespace

std::optional<int> object_of(const llvm::MachineMemOperand& access) {
  const auto* place = llvm::dyn_cast_or_null<llvm::FixedStackPseudoSourceValue>(access.getPseudoValue());
  return place ? std::optional(place->getFrameIndex()) : std::nullopt;
}

llvm::SmallVector<FrameRange> pointers_in_results(const llvm::MachineFunction& function) {
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  const std::map<uint64_t, std::set<int64_t>> offsets = pointers_by_size(function.getFunction());
  const llvm::DenseSet<int> stored = objects_stored_to(function);
  llvm::SmallVector<FrameRange> words;
  for (int object = 0; object < frame.getObjectIndexEnd(); ++object) {
    if (frame.isDeadObjectIndex(object) || frame.isSpillSlotObjectIndex(object) ||
        frame.getObjectAllocation(object) || stored.contains(object)) {
      continue;
    }
    const auto found = offsets.find(frame.getObjectSize(object));
    if (found == offsets.end()) continue;
    for (const int64_t offset : found->second) words.push_back({object, offset, word_bytes});
  }
  return words;
}

}  // namespace vole::codegen::liveness
