#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "codegen/go/module_emitter.h"

namespace vole::codegen {

// One function's body. The operations on numbers are in arithmetic.cpp.
class FunctionEmitter {
 public:
  FunctionEmitter(ModuleEmitter& owner, ir::Function& function);

  void emit();

 private:
  using Leaves = llvm::SmallVector<llvm::Value*, 3>;
  using Instruction = ir::Instruction;

  void make_shared_slots();
  void receive_parameters();
  Leaves leaves(const ir::Value* value);
  llvm::Value* operand(const Instruction& instruction, size_t index) {
    return leaves(instruction.operands[index])[0];
  }

  Leaves emit(const Instruction& instruction);
  llvm::Value* new_slot(const ir::Type* type);
  llvm::Value* stack_slot(const ir::Type* type, const ir::Value* owner);
  llvm::Value* heap_block(llvm::Value* size, llvm::Value* layout);
  llvm::Value* temporary(const ir::Value& owner);
  llvm::Value* copy_of(llvm::Value* address, const ir::Value& owner);
  llvm::Value* alloc(const Instruction& instruction);
  llvm::Value* at(llvm::Value* address, uint64_t offset);
  Leaves load(llvm::Value* address, const ir::Type* type, bool is_volatile = false);
  void store(llvm::Value* address, const ir::Value* value, bool is_volatile = false);
  void clear(llvm::Value* address, const ir::Type* type);
  Leaves emit_load(const Instruction& instruction);
  Leaves compose(const Instruction& instruction);
  Leaves extract(const Instruction& instruction);
  Leaves call(llvm::Value* code, llvm::ArrayRef<ir::Value*> arguments, const Instruction& result);
  llvm::Function* promotion_hook(std::string_view name);
  Leaves promote(const Instruction& instruction);
  void check(const Instruction& instruction);
  void return_from(const Instruction& instruction);
  llvm::Value* method(const Instruction& instruction);
  llvm::Value* is_type(llvm::Value* descriptor, const ir::Type* type);
  llvm::Value* implements(const Instruction& instruction);
  Leaves all_types();
  Leaves assembly(const Instruction& instruction);

  // arithmetic.cpp
  llvm::Value* arithmetic(const Instruction& instruction);
  llvm::Value* convert(llvm::Value* value, const ir::Type* from, const ir::Type* to);
  llvm::Value* divide(const Instruction& instruction);
  llvm::Value* shift(const Instruction& instruction);
  llvm::Value* compare(const Instruction& instruction);
  llvm::Value* atomic(const Instruction& instruction);

  ModuleEmitter& owner_;
  ir::Function& source_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  llvm::BasicBlock* slots_ = nullptr;  // The first block, which holds the allocas.
  std::vector<Leaves> values_;
  std::vector<llvm::BasicBlock*> blocks_;
  std::vector<llvm::Value*> shared_slots_;  // By id, for the values whose room in the frame is released.
  llvm::DenseMap<const ir::Function*, llvm::BasicBlock*> shared_faults_;
};

}  // namespace vole::codegen
