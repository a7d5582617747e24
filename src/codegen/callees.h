#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace vole::codegen {

// Whether nothing but a Cortex-M's vector table refers to the function.
inline bool is_only_a_vector(const llvm::Function& function) {
  const llvm::GlobalVariable* vectors = function.getParent()->getNamedGlobal("vole_vectors");
  return vectors && !function.use_empty() && llvm::all_of(function.users(), [&](const llvm::User* user) {
           return user == vectors->getInitializer();
         });
}

// What a call may reach. One through a pointer may reach any function of its type whose address is taken.
class Callees {
 public:
  explicit Callees(llvm::Module& module) {
    for (llvm::Function& function : module) {
      if (function.hasAddressTaken() && !is_only_a_vector(function)) address_taken_.push_back(&function);
    }
  }

  std::vector<llvm::Function*> of_type(llvm::FunctionType* type) const {
    std::vector<llvm::Function*> found;
    for (llvm::Function* candidate : address_taken_) {
      // A function that ignores its closure may have been declared without it.
      llvm::ArrayRef<llvm::Type*> passed = type->params();
      llvm::ArrayRef<llvm::Type*> taken = candidate->getFunctionType()->params();
      bool fits =
          taken == passed || (!passed.empty() && passed.back()->isPointerTy() && taken == passed.drop_back());
      if (fits && candidate->getReturnType() == type->getReturnType()) found.push_back(candidate);
    }
    return found;
  }

  std::vector<llvm::Function*> of(const llvm::Instruction& instruction) const {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || call->isInlineAsm()) return {};
    auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
    if (!callee) return of_type(call->getFunctionType());
    if (callee->isIntrinsic()) return {};
    return {callee};
  }

 private:
  std::vector<llvm::Function*> address_taken_;
};

// The type of Go's func(), and of a thread's function.
inline llvm::FunctionType* plain_closure_type(llvm::LLVMContext& context) {
  return llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::getUnqual(context)},
                                 false);
}

}  // namespace vole::codegen
