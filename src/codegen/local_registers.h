#pragma once

namespace llvm {
class Module;
}

namespace vole::codegen {

// Puts the simple variables of very long functions in registers, in less time than LLVM's own pass would
// take.
void promote_in_long_functions(llvm::Module& module);

}  // namespace vole::codegen
