// What the stacks' bounds need to know of Go's calls, found before optimisation hides it.
#pragma once

#include "codegen/call_targets.h"

namespace vole::codegen {

// On the load of a method from a descriptor: the functions that it may yield.
inline constexpr const char* method_targets_kind = "vole.methods";
// Each deferred function, as many times as calls of it can be pending on one stack.
inline constexpr const char* pending_tag = "pending";

// For a module that holds only Go.
void tag_go_calls(llvm::Module& module);

// A deferred call that panics runs the next one on top of itself, so the call graph has a ring. But each turn
// uses up a pending call. This returns how many can be pending on one stack, if that is known and small, and
// lists them under pending_tag. The whole program must be in the module, and nothing inlined yet.
std::optional<uint32_t> count_pending_calls(llvm::Module& module, const NativeSymbols& native);

// How many calls of this function of the runtime can be on one stack at once, or 0 if nothing limits them.
uint32_t most_active_calls(llvm::StringRef function, uint32_t pending_calls);

}  // namespace vole::codegen
