// Code generation is half of a large program's build time, and LLVM does it on one core. So some functions
// move to a second module, which another thread compiles. Which ones depends on the program alone, so the
// firmware is the same on every computer.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "codegen/native_symbols.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

// Below this many instructions a second thread saves less than it costs.
constexpr size_t smallest_split = 4000;
// The second thread must read its half first.
constexpr size_t percent_moved = 46;

using Globals = llvm::SmallPtrSet<llvm::GlobalValue*, 32>;

void add_globals(llvm::Value* value, Globals& globals) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(value)) {
    globals.insert(global);
  } else if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
    for (llvm::Value* part : constant->operand_values()) add_globals(part, globals);
  }
}

// Whether the linker may see the symbol. A static of C's might meet another use of its name there.
bool can_be_shared(const llvm::GlobalValue& global, const NativeSymbols& native) {
  if (!llvm::isa<llvm::Function, llvm::GlobalVariable>(global) || global.hasComdat()) return false;
  if (!global.hasLocalLinkage() || global.hasPrivateLinkage()) return true;
  const llvm::StringRef name = global.getName();
  return (name.find_first_of(".:$") != name.npos || name.starts_with("vole_") || name.starts_with("_Z")) &&
         !native.defines(name);
}

// The function and all that it names, or nothing if it has to stay.
Globals needed_to_move(llvm::Function& function, const NativeSymbols& native) {
  if (!function.hasInternalLinkage() || function.hasSection()) return {};
  Globals globals = {&function};
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if ((call && call->isInlineAsm()) || instruction.getParent()->hasAddressTaken()) return {};
    for (llvm::Value* operand : instruction.operand_values()) add_globals(operand, globals);
  }
  const auto is_shareable = [&](const llvm::GlobalValue* global) { return can_be_shared(*global, native); };
  return llvm::all_of(globals, is_shareable) ? globals : Globals{};
}

void keep_only(llvm::Module& module, const std::vector<std::string>& names) {
  const llvm::DenseSet<llvm::StringRef> kept(names.begin(), names.end());
  module.setModuleInlineAsm("");
  for (llvm::Function& function : module) {
    if (!kept.contains(function.getName())) function.deleteBody();
  }
  llvm::cantFail(module.materializeAll());
  for (llvm::GlobalVariable& variable : module.globals()) {
    variable.setInitializer(nullptr);
    variable.setLinkage(variable.hasExternalWeakLinkage() ? variable.getLinkage()
                                                          : llvm::GlobalValue::ExternalLinkage);
  }
  for (llvm::GlobalAlias& alias : module.aliases()) alias.dropAllReferences();
  for (llvm::GlobalValue& global : llvm::make_early_inc_range(module.global_values())) {
    global.removeDeadConstantUsers();
    if (global.use_empty() && !kept.contains(global.getName())) global.eraseFromParent();
  }
  for (llvm::DICompileUnit* unit : module.debug_compile_units()) {
    unit->replaceGlobalVariables(nullptr);
    unit->replaceEnumTypes(nullptr);
    unit->replaceRetainedTypes(nullptr);
    unit->replaceImportedEntities(nullptr);
  }
}

}  // namespace

std::optional<SecondHalf> split_off_half(llvm::Module& module, const NativeSymbols& native) {
  const size_t total = module.getInstructionCount();
  if (total < smallest_split) return std::nullopt;
  std::vector<llvm::Function*> moved;
  Globals shared;
  size_t count = 0;
  // Neighbours tend to be alike, so the outliner loses least if they stay together.
  for (llvm::Function& function : module) {
    if (count + function.getInstructionCount() > total * percent_moved / 100) continue;
    const Globals needed = needed_to_move(function, native);
    if (needed.empty()) continue;
    shared.insert_range(needed);
    moved.push_back(&function);
    count += function.getInstructionCount();
  }

  for (llvm::GlobalValue& global : module.global_values()) {
    if (!shared.contains(&global) || !global.hasLocalLinkage()) continue;
    if (global.hasPrivateLinkage() && !global.getName().starts_with("go."))
      global.setName("private." + global.getName());
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    global.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  SecondHalf half;
  llvm::raw_string_ostream out(half.bitcode);
  llvm::WriteBitcodeToFile(module, out);
  for (llvm::Function* function : moved) {
    half.functions.push_back(function->getName().str());
    // The code generator passes over it now, and its calls can still be read.
    function->setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    function->addFnAttr(llvm::Attribute::OptimizeNone);
    function->addFnAttr(llvm::Attribute::NoInline);
    for (auto conflicting :
         {llvm::Attribute::OptimizeForSize, llvm::Attribute::MinSize, llvm::Attribute::AlwaysInline})
      function->removeFnAttr(conflicting);
  }
  return half;
}

std::unique_ptr<llvm::Module> read_half(const SecondHalf& half, llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module =
      llvm::cantFail(llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(half.bitcode, "program"), context));
  keep_only(*module, half.functions);
  return module;
}

}  // namespace vole::codegen
