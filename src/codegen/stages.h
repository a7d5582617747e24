// The back end's stages, in the order that compile_program runs them.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <vector>

#include "codegen/backend.h"

namespace llvm {
class TargetMachine;
}

namespace vole::codegen {

// ---- machine.cpp

// The CPU that Clang compiled the firmware for, so that Go and C agree on every feature.
std::unique_ptr<llvm::TargetMachine> make_machine(llvm::Module& firmware, Optimization optimization);
void set_function_attributes(llvm::Module& module, const llvm::TargetMachine& machine,
                             Optimization optimization);

enum class Output : uint8_t { object, assembly };
// Spoils the module.
std::string generate_code(llvm::Module& module, llvm::TargetMachine& machine, Output output);

// Another like it, for another thread.
std::unique_ptr<llvm::TargetMachine> copy_machine(const llvm::TargetMachine& machine);

// ---- halves.cpp

struct SecondHalf {
  std::string bitcode;  // Of the whole module.
  std::vector<std::string> functions;
};

// Takes about half of the functions out of the module's code, unless it is small.
std::optional<SecondHalf> split_off_half(llvm::Module& module, const NativeSymbols& native);
std::unique_ptr<llvm::Module> read_half(const SecondHalf& half, llvm::LLVMContext& context);

// ---- reachability.cpp

// Declares what the firmware defines and machine code might call, so that linking brings it in.
void declare_native_needs(llvm::Module& module, const llvm::Module& firmware, const NativeSymbols& native,
                          const std::vector<std::string>& roots);
// Gives internal linkage to all but the roots and what reachable machine code calls.
void internalize(llvm::Module& module, const NativeSymbols& native, const std::vector<std::string>& roots);

// ---- own_sections.cpp

// Keeps LLVM from reasoning about variables in sections of their own, and keeps every member of a section
// whose __start_ or __stop_ symbol is used.
void protect_own_sections(llvm::Module& module, const NativeSymbols& native);

// ---- interrupts.cpp

// The build cannot take a claim out of machine code, so there it is a real call: see kernel/late_claims.cpp.
// If the program has such code, this declares what that needs, and returns the names.
std::vector<std::string> declare_late_claims(llvm::Module& module, const NativeSymbols& native);
// Replaces the calls of vole_claim_interrupt by a vector table on Cortex-M, or by vole_run_handlers on
// RISC-V. Dead code must be gone first: then the calls that remain are just the reachable ones, since a
// handler is itself kept only by a reachable claim.
void resolve_interrupt_claims(llvm::Module& module, const Options& options);
// Afterwards: the functions that each claimed interrupt runs.
std::vector<std::vector<llvm::Function*>> handlers_by_interrupt(llvm::Module& module);

// ---- optimizer.cpp

class Optimizer {
 public:
  // `replaced` names the C library's functions that bitcode defines. No new calls to those may be invented,
  // since their definitions may be gone by then.
  Optimizer(llvm::TargetMachine& machine, Optimization optimization,
            const std::vector<std::string>& replaced);
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  ~Optimizer();

  void remove_dead_code(llvm::Module& module);
  void simplify(llvm::Module& module);
  void finish(llvm::Module& module);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vole::codegen
