#pragma once

namespace llvm {
class Module;
}

namespace vole::codegen {

// Makes sure that wherever the collector can run, each object in use has a pointer into it in a register or
// on the stack. Run it after optimisation. With `preempted`, the collector can run at any instruction.
void keep_bases_live(llvm::Module& module, bool preempted);

}  // namespace vole::codegen
