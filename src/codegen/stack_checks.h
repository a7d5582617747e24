// Adds the checks that keep a stack from overflowing unnoticed, where neither a bound nor hardware does.
#pragma once

#include <llvm/IR/Module.h>

#include <array>

#include "codegen/backend.h"
#include "codegen/stack_facts.h"

namespace vole::codegen {

// The firmware's functions that the checks use: see firmware/kernel/stack.h.
inline constexpr const char* frame_check = "vole_check_frame";
inline constexpr const char* room_check = "vole_check_room";
inline constexpr const char* end_marker = "vole_mark_stack_ends";
inline constexpr const char* end_check = "vole_check_stack_end";
inline constexpr std::array stack_hooks = {frame_check, room_check, end_marker, end_check};

struct StackUse {
  MainStack main = MainStack::guarded;
  bool threads = false;
  std::optional<uint32_t> pending_calls;  // From count_pending_calls.
};

// Inlining must be over. The hooks become internal, so those that are not used can go. Frames are not yet
// known.
StackFacts insert_stack_checks(llvm::Module& module, const NativeSymbols& native, const StackUse& use);

// `frames` is what LLVM writes for -fstack-usage.
void add_frames(StackFacts& facts, llvm::StringRef frames);

}  // namespace vole::codegen
