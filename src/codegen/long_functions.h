#pragma once

namespace llvm {
class Module;
}

namespace vole::codegen {

// Moves stretches of each very long function to functions of their own. Variables should be in registers by
// now, and inlining still to come.
void cut_long_functions(llvm::Module& module);

}  // namespace vole::codegen
