// References run from bitcode to machine code and back: printf, in the C library, reads our `stdout`.
// A symbol stays visible to the linker only if such a path from the reset code ends at it.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Object/ModuleSymbolTable.h>

#include "codegen/native_symbols.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

bool is_visible_definition(const llvm::GlobalValue* value) {
  return value && !value->isDeclarationForLinker() && !value->hasLocalLinkage();
}

class Walk {
 public:
  Walk(const llvm::Module& module, const NativeSymbols& native) : module_(module), native_(native) {}

  // Besides `roots`: what assembly names, constructors, and what is marked as used.
  void reach_roots(const std::vector<std::string>& roots) {
    for (const std::string& root : roots) reach_symbol(root);
    for (std::string_view name : native_.object_needs()) reach_symbol(name);
    llvm::ModuleSymbolTable::CollectAsmSymbols(
        module_, [&](llvm::StringRef name, auto /*flags*/) { reach_symbol(name); });
    for (const llvm::GlobalVariable& variable : module_.globals()) {
      if (variable.hasAppendingLinkage()) reach(&variable);
    }
  }

  void reach_symbol(llvm::StringRef name) {
    if (!symbols_.insert(name).second) return;
    if (const llvm::GlobalValue* value = module_.getNamedValue(name); is_visible_definition(value)) {
      exported_.insert(value);
      reach(value);
      return;
    }
    for (std::string_view needed : native_.needs_of(name)) reach_symbol(needed);
  }

  void reach(const llvm::Value* value) {
    const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
    if (constant && !llvm::isa<llvm::ConstantData>(constant) && seen_.insert(constant).second) {
      pending_.push_back(constant);
    }
  }

  llvm::DenseSet<const llvm::GlobalValue*> finish() {
    while (!pending_.empty()) visit(*pending_.pop_back_val());
    return std::move(exported_);
  }

 private:
  void visit(const llvm::Constant& constant) {
    for (const llvm::Value* operand : constant.operand_values()) reach(operand);
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant);
        global && global->isDeclarationForLinker()) {
      reach_symbol(global->getName());
    }
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&constant)) {
      // The firmware's functions are read only once they are reached. Linking reports a damaged one.
      llvm::consumeError(const_cast<llvm::Function*>(function)->materialize());
      for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        for (const llvm::Value* operand : instruction.operand_values()) reach(operand);
      }
    }
  }

  const llvm::Module& module_;
  const NativeSymbols& native_;
  llvm::StringSet<> symbols_;
  llvm::DenseSet<const llvm::Constant*> seen_;
  llvm::SmallVector<const llvm::Constant*> pending_;
  llvm::DenseSet<const llvm::GlobalValue*> exported_;
};

void declare(llvm::Module& module, const llvm::GlobalValue& definition) {
  if (module.getNamedValue(definition.getName())) return;
  if (auto* type = llvm::dyn_cast<llvm::FunctionType>(definition.getValueType())) {
    module.getOrInsertFunction(definition.getName(), type);
  } else {
    module.getOrInsertGlobal(definition.getName(), definition.getValueType());
  }
}

}  // namespace

void declare_native_needs(llvm::Module& module, const llvm::Module& firmware, const NativeSymbols& native,
                          const std::vector<std::string>& roots) {
  Walk walk(firmware, native);
  walk.reach_roots(roots);
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclarationForLinker()) walk.reach_symbol(value.getName());
  }
  llvm::ModuleSymbolTable::CollectAsmSymbols(
      module, [&](llvm::StringRef name, auto /*flags*/) { walk.reach_symbol(name); });
  llvm::DenseSet<const llvm::GlobalValue*> wanted = walk.finish();
  for (const llvm::GlobalValue& value : firmware.global_values()) {
    if (wanted.contains(&value)) declare(module, value);
  }
}

void internalize(llvm::Module& module, const NativeSymbols& native, const std::vector<std::string>& roots) {
  Walk walk(module, native);
  walk.reach_roots(roots);
  llvm::DenseSet<const llvm::GlobalValue*> exported = walk.finish();

  for (llvm::GlobalValue& value : module.global_values()) {
    if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
    if (!is_visible_definition(&value) || value.hasAppendingLinkage()) continue;
    // No other definition can come, so a weak one is final and may be inlined.
    value.setLinkage(exported.contains(&value) ? llvm::GlobalValue::ExternalLinkage
                                               : llvm::GlobalValue::InternalLinkage);
    value.setDSOLocal(true);
  }
}

}  // namespace vole::codegen
