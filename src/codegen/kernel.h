// What the back end does for the kernel, once the whole program is in one module.
#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace vole::codegen {

class NativeSymbols;
class Optimizer;
struct Options;

// Which of the flags in firmware/kernel/features.h hold, of those that matter here.
struct KernelFeatures {
  bool threads = false;
  bool handlers = false;
  bool heap = false;
};

// Notes that every function now in the module is Go's.
void mark_go_functions(llvm::Module& module);
bool is_go_function(const llvm::Function& function);

// Notes that every function in the module is the firmware's.
void mark_firmware_functions(llvm::Module& module);
bool is_firmware_function(const llvm::Function& function);

// Declares the firmware's functions that the steps below may add calls to, and returns their names.
std::vector<std::string> declare_kernel_hooks(llvm::Module& module);

// Sets the feature flags that no call of the kernel reveals: the program has a handler of its own, which it
// may enable through a register, or it uses errno.
void set_implied_features(llvm::Module& module, const NativeSymbols& native, const Options& options);

// Makes each feature flag a constant: true if code that sets it is reachable, and false otherwise.
KernelFeatures resolve_kernel_features(llvm::Module& module, const NativeSymbols& native,
                                       Optimizer& optimizer);

// Has Go code that can run during a collection report the memory that it overwrites.
void insert_write_barriers(llvm::Module& module, const Options& options, KernelFeatures features);

// Returns a warning, with the chain of calls, for each way in which a handler written in Go may wait or
// allocate.
std::string warn_about_handlers(llvm::Module& module, const Options& options);

// A call that can be inlined needs a location in any function that has debug information.
void locate(llvm::Instruction& call);

}  // namespace vole::codegen
