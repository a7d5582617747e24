// Which calls can be under way while the collector reads the caller's frame.
#pragma once

namespace llvm {
class CallBase;
class Function;
class Module;
}  // namespace llvm

namespace vole::codegen::liveness {

// Gives collects_attribute to each function that may collect or wait.
void mark_collecting_functions(llvm::Module& module, bool has_threads);

// Whether its dead pointers are to be cleared: it is Go or firmware, has an ordinary frame, and may collect.
bool is_cleared(const llvm::Function& function);

// For a call in a function that may collect. One through a pointer is taken to.
bool may_collect(const llvm::CallBase& call);
// Whether a call from `caller` counts.
bool may_collect(const llvm::Function& callee, const llvm::Function& caller);

}  // namespace vole::codegen::liveness
