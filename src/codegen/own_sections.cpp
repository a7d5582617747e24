// LLVM believes that it sees every use of a variable that only the program names. That is not so for one in a
// section of its own: it may have kept its value over a reset, or be reached from the section's ends.
#include <llvm/ADT/StringSet.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "codegen/native_symbols.h"
#include "codegen/stages.h"

namespace vole::codegen {

void protect_own_sections(llvm::Module& module, const NativeSymbols& native) {
  const auto is_named = [&](const std::string& symbol) {
    return module.getNamedValue(symbol) != nullptr || native.is_needed(symbol);
  };
  llvm::StringMap<bool> is_walked;
  std::vector<llvm::GlobalValue*> members;
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (!object.hasSection() || object.isDeclaration() || object.hasAppendingLinkage()) continue;
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&object); variable && !variable->isConstant())
      variable->setExternallyInitialized(true);
    const std::string section = object.getSection().str();
    auto [known, is_new] = is_walked.try_emplace(section);
    if (is_new) known->second = is_named("__start_" + section) || is_named("__stop_" + section);
    if (known->second) members.push_back(&object);
  }
  if (!members.empty()) llvm::appendToCompilerUsed(module, members);
}

}  // namespace vole::codegen
