// An LLVM context that keeps its errors for us to throw, since exceptions must not pass through LLVM.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/backend.h"

namespace vole::codegen {

class BitcodeContext {
 public:
  BitcodeContext();

  // Throws what LLVM has reported, if anything.
  void check(const std::string& prefix = {}) const;

  // Functions are read when they are first needed, so `bitcode` must outlive the module.
  std::unique_ptr<llvm::Module> open(std::string_view bitcode, const std::string& name);
  std::unique_ptr<llvm::Module> empty_like(const llvm::Module& sample);
  void link_all(llvm::Module& module, const std::vector<Bitcode>& files);

  llvm::LLVMContext context;

 private:
  std::string errors_;
};

}  // namespace vole::codegen
