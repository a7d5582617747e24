#include "codegen/bitcode_context.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>

#include "support/error.h"

namespace vole::codegen {
namespace {

void keep_error(const llvm::DiagnosticInfo* info, void* errors) {
  if (info->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream out(*static_cast<std::string*>(errors));
  const auto* assembly = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(info);
  // An `.error` directive speaks for itself, and its place in the compiler's output helps nobody.
  if (assembly && assembly->getSMDiag().getLineContents().ltrim().starts_with(".error")) {
    out << assembly->getSMDiag().getMessage();
  } else {
    llvm::DiagnosticPrinterRawOStream printer(out);
    info->print(printer);
  }
  out << "\n";
}

}  // namespace

BitcodeContext::BitcodeContext() { context.setDiagnosticHandlerCallBack(keep_error, &errors_); }

void BitcodeContext::check(const std::string& prefix) const {
  if (!errors_.empty()) throw Error(prefix + llvm::StringRef(errors_).trim().str());
}

std::unique_ptr<llvm::Module> BitcodeContext::open(std::string_view bitcode, const std::string& name) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(bitcode, name), context);
  if (!module) throw Error("cannot read the bitcode of " + name + ": " + llvm::toString(module.takeError()));
  return std::move(*module);
}

std::unique_ptr<llvm::Module> BitcodeContext::empty_like(const llvm::Module& sample) {
  auto module = std::make_unique<llvm::Module>("program", context);
  module->setTargetTriple(sample.getTargetTriple());
  module->setDataLayout(sample.getDataLayout());
  return module;
}

void BitcodeContext::link_all(llvm::Module& module, const std::vector<Bitcode>& files) {
  llvm::Linker linker(module);
  for (const Bitcode& file : files) {
    linker.linkInModule(open(file.content, file.name));
    check(file.name + ": ");
  }
}

}  // namespace vole::codegen
