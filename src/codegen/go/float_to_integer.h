#pragma once

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace vole::codegen {

// Replaces the saturating conversions that the CPU has no instruction for by calls of small functions.
void shorten_float_conversions(llvm::Module& module, const llvm::TargetMachine& machine);

}  // namespace vole::codegen
