#include "codegen/liveness/collecting_calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "codegen/callees.h"
#include "codegen/kernel.h"
#include "codegen/liveness/annotations.h"

namespace vole::codegen::liveness {
namespace {

// The collector's scan of its own stack, and the places where goroutines and threads wait.
constexpr std::array collection_points = {"vole_scan_own_stack", "_ZN4vole7suspendEv",
                                          "_ZN4vole19suspend_this_threadEv"};

// Attributes that keep these two facts at hand for the code generator.
constexpr const char* never_returns = "vole-never-returns";
constexpr const char* recovers = "vole-recovers";

// A failed check ends its frame soon, by stopping the program or by a recover further up. Checks are too
// many to prepare for that, but in a function that recovers itself, whose deferred calls are ordinary code.
bool ends_frame(const llvm::Function& callee, const llvm::Function& caller) {
  return callee.hasFnAttribute(llvm::Attribute::Cold) && callee.hasFnAttribute(never_returns) &&
         !caller.hasFnAttribute(recovers);
}

}  // namespace

bool is_cleared(const llvm::Function& function) {
  return !function.isDeclaration() && function.hasFnAttribute(collects_attribute) &&
         !function.hasFnAttribute(foreign_attribute) && !function.hasFnAttribute(llvm::Attribute::Naked) &&
         !function.hasFnAttribute("interrupt");
}

bool may_collect(const llvm::Function& callee, const llvm::Function& caller) {
  // What saves the registers for a later jump shows them to every collection until then.
  if (callee.hasFnAttribute(llvm::Attribute::ReturnsTwice)) return true;
  return callee.hasFnAttribute(collects_attribute) && !ends_frame(callee, caller);
}

bool may_collect(const llvm::CallBase& call) {
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  return callee ? may_collect(*callee, *call.getFunction()) : !call.isInlineAsm();
}

void mark_collecting_functions(llvm::Module& module, bool has_threads) {
  const Callees callees(module);
  llvm::DenseMap<llvm::Function*, llvm::SmallVector<llvm::Function*>> callers;
  llvm::DenseMap<llvm::FunctionType*, llvm::SetVector<llvm::Function*>> callers_by_type;
  for (llvm::Function& function : module) {
    if (function.doesNotReturn()) function.addFnAttr(never_returns);
    if (function.callsFunctionThatReturnsTwice()) function.addFnAttr(recovers);
  }
  llvm::SetVector<llvm::Function*> collecting;
  for (llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || call->isInlineAsm()) continue;
      auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (!callee) {
        callers_by_type[call->getFunctionType()].insert(&function);
      } else if (!ends_frame(*callee, function)) {
        callers[callee].push_back(&function);
      }
    }
    // Another thread can collect while this one is anywhere.
    if (has_threads && is_go_function(function) && !function.isDeclaration()) collecting.insert(&function);
  }
  for (const auto& [type, indirect_callers] : callers_by_type) {
    for (llvm::Function* callee : callees.of_type(type))
      llvm::append_range(callers[callee], indirect_callers);
  }
  for (const char* name : collection_points) {
    if (llvm::Function* point = module.getFunction(name)) collecting.insert(point);
  }
  for (size_t index = 0; index < collecting.size(); ++index) {
    collecting[index]->addFnAttr(collects_attribute);
    collecting.insert_range(callers[collecting[index]]);
  }
}

}  // namespace vole::codegen::liveness
