#pragma once

namespace llvm {
class Function;
}

namespace vole::codegen::liveness {

// Clears the pointers in the function's allocas once nothing can read them, and tells the code generator
// which parts of the allocas a collection may find unwritten.
void clear_stack_objects(llvm::Function& function);

}  // namespace vole::codegen::liveness
