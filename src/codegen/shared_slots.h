#pragma once

namespace llvm {
class Module;
}

namespace vole::codegen {

// For -opt=0. At other levels, LLVM's code generator does this itself.
void share_stack_slots(llvm::Module& module);

}  // namespace vole::codegen
