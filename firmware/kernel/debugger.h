// What `vole gdb` needs to list goroutines. It builds with VOLE_DEBUGGER; other builds have none of this.
// firmware/debug/goroutines.py reads these names.
#pragma once

#include "kernel/executor.h"

#ifdef VOLE_DEBUGGER

extern "C" {
// Every goroutine that a `go` statement started and that has not ended, newest first.
[[gnu::used, gnu::retain]] inline vole::Goroutine* vole_newest_goroutine = nullptr;
[[gnu::used, gnu::retain]] inline vole::Executor* const vole_main_executor = &vole::main_executor;
}

namespace vole::debugger {

inline void started(Goroutine& goroutine, Executor& executor) {
  static uint32_t last_number = 1;  // main's
  const LockIf lock(user_code_preempts());
  goroutine.debug = {.older = vole_newest_goroutine,
                     .link = &vole_newest_goroutine,
                     .number = ++last_number,
                     .executor = &executor};
  if (vole_newest_goroutine != nullptr) vole_newest_goroutine->debug.link = &goroutine.debug.older;
  vole_newest_goroutine = &goroutine;
}

inline void ended(Goroutine& goroutine) {
  const LockIf lock(user_code_preempts());
  const Goroutine::Debug& debug = goroutine.debug;
  if (debug.link == nullptr) return;
  *debug.link = debug.older;
  if (debug.older != nullptr) debug.older->debug.link = debug.link;
}

[[gnu::noinline]] inline void note_parked(Goroutine* goroutine, char* stack) {
  if (goroutine == nullptr) return;
  goroutine->debug.parked_stack = stack;
  goroutine->debug.parked_code = __builtin_return_address(0);
}

// The caller's frame must hold the preserved registers, since a debugger unwinds from here.
[[gnu::always_inline]] inline void parked(Goroutine* goroutine, char* stack) {
#if __ARM_ARCH_ISA_THUMB == 1
  // LLVM leaves r8 to r11 out of the size that it gives for such a frame.
  if (vole_go_starts_goroutines) asm volatile(".cfi_adjust_cfa_offset 16");
#endif
  note_parked(goroutine, stack);
}

inline void resumed(Goroutine& goroutine) { goroutine.debug.parked_code = nullptr; }

}  // namespace vole::debugger

#define VOLE_TELL_DEBUGGER(call) vole::debugger::call

#else

#define VOLE_TELL_DEBUGGER(call) static_cast<void>(0)

#endif
