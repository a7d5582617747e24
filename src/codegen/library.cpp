#include "codegen/library.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "codegen/bitcode_context.h"
#include "codegen/stages.h"

namespace vole::codegen {
namespace {

void add_go(llvm::Module& module, const Library& library) {
  library.fill(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (library.optimization >= Optimization::size) function.addFnAttr(llvm::Attribute::OptimizeForSize);
    if (library.optimization == Optimization::smallest) function.addFnAttr(llvm::Attribute::MinSize);
  }
  llvm::appendToGlobalCtors(module, module.getFunction("vole_go_main"), /*Priority=*/65535);
}

void add_references(const llvm::User& user, std::set<std::string>& names) {
  for (const llvm::Value* operand : user.operand_values()) {
    if (llvm::isa_and_nonnull<llvm::GlobalValue>(operand)) {
      names.insert(operand->getName().str());
    } else if (llvm::isa_and_nonnull<llvm::ConstantExpr, llvm::ConstantAggregate>(operand)) {
      add_references(*llvm::cast<llvm::User>(operand), names);
    }
  }
}

References find_references(const llvm::Module& module) {
  References references;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclaration()) continue;
    std::set<std::string>& names = references[value.getName().str()];
    add_references(value, names);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&value)) {
      for (const llvm::Instruction& instruction : llvm::instructions(function))
        add_references(instruction, names);
    }
  }
  return references;
}

}  // namespace

JoinedLibrary join_library(const Library& library) {
  BitcodeContext reader;
  const Bitcode& sample = library.bitcode.at(0);
  const std::unique_ptr<llvm::Module> owned = reader.empty_like(*reader.open(sample.content, sample.name));
  llvm::Module& module = *owned;
  if (library.fill) add_go(module, library);
  reader.link_all(module, library.bitcode);

  internalize(module, *library.native, library.exports);
  for (const std::string& name : library.replaceable) {
    llvm::GlobalValue* value = module.getNamedValue(name);
    if (!value || value->isDeclarationForLinker() || value->hasLocalLinkage()) continue;
    value->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    if (auto* function = llvm::dyn_cast<llvm::Function>(value))
      function->removeFnAttr(llvm::Attribute::AlwaysInline);
  }

  JoinedLibrary joined{.references = find_references(module)};
  llvm::raw_string_ostream out(joined.bitcode);
  llvm::WriteBitcodeToFile(module, out);
  return joined;
}

std::vector<std::string> defined_functions(const llvm::Module& module) {
  std::vector<std::string> names;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclarationForLinker() && !value.hasLocalLinkage() && value.getValueType()->isFunctionTy() &&
        !value.hasLinkOnceLinkage())
      names.push_back(value.getName().str());
  }
  return names;
}

std::vector<std::string> defined_functions(const Bitcode& file) {
  BitcodeContext reader;
  return defined_functions(*reader.open(file.content, file.name));
}

}  // namespace vole::codegen
