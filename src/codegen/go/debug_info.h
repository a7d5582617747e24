#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DIBuilder.h>

#include "ir/ir.h"
#include "support/source.h"

namespace vole::codegen {

// DWARF for Go code: lines, variables and their types.
class DebugInfo {
 public:
  DebugInfo(llvm::Module& module, const Sources& sources);

  void enter(const ir::Function& source, llvm::Function& function);
  // These two are about the function that was entered last.
  llvm::DILocation* location(const ir::Instruction& instruction);
  void describe(const ir::Instruction& alloc, llvm::Value* address, llvm::BasicBlock* block);

  void describe(const ir::Global& source, llvm::GlobalVariable& variable);
  void finish();

 private:
  void find_scopes(const ir::Function& source);
  llvm::DIFile* file(const Location& location);
  llvm::DIType* type(const ir::Type* type);
  llvm::DIType* make_type(const ir::Type* type);
  llvm::DIType* make_struct(const ir::Type* type);
  llvm::DIType* pointer_to(llvm::DIType* pointee);

  llvm::Module& module_;
  const Sources& sources_;
  llvm::DIBuilder builder_;
  llvm::DICompileUnit* unit_;
  llvm::DISubprogram* subprogram_ = nullptr;
  std::vector<llvm::DILocalScope*> scopes_;  // By instruction.
  Position last_position_;
  llvm::DILocation* last_location_ = nullptr;
  llvm::DenseMap<const SourceFile*, llvm::DIFile*> files_;
  llvm::DenseMap<const ir::Type*, llvm::DIType*> types_;
};

}  // namespace vole::codegen
