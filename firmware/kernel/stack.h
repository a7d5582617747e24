// The checks that the build adds to a program where a stack could overflow unnoticed.
//
// Each stack has a limit, and below that a reserve for whatever can run before the next check, with an
// interrupt on top. The build works out the reserves: see src/codegen/stack_checks.cpp. A check that fails
// puts the stack pointer at the limit and faults, and the fault's report knows an overflow by that.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"

extern "C" {

// From the build. The last two are sizes, as their addresses.
extern char vole_main_stack_limit[], vole_interrupt_stack_limit[], vole_thread_stack_reserve[],
    vole_least_stack_reserve[];
#if VOLE_CORES > 1
// From the linker script. That stack is as large as core 0's.
extern char vole_core_1_interrupt_stack_top[];
#endif

// Stops the program if a thread's stack pointer has passed its limit. The build copies this into functions.
void vole_check_frame(const char* stack_pointer);
// Stops the program unless the stack that the caller is on, of whatever kind, has this much above its limit.
void vole_check_room(size_t bytes);

// Precompiled code that recurses, or whose frames vary, has no bound and takes no checks. If the program has
// any, start-up marks the stacks' ends with the first, and the second follows each call of that code.
void vole_mark_stack_ends();
void vole_check_stack_end();
}

namespace vole {

// What a static thread sets aside for its reserve, which is seldom larger in an optimised program.
#if defined(__ARM_FP) || defined(__riscv_flen)
inline constexpr size_t stack_margin = 1024;
#else
inline constexpr size_t stack_margin = 768;
#endif

[[gnu::always_inline]] inline size_t thread_stack_reserve() {
  return reinterpret_cast<size_t>(vole_thread_stack_reserve);
}

// The reserve without its allowance for code of unknown depth, for a stack whose size the kernel cannot add
// to.
[[gnu::always_inline]] inline size_t least_stack_reserve() {
  return reinterpret_cast<size_t>(vole_least_stack_reserve);
}

// The mark at a stack's end is this many words, each of which holds the address of the first.
inline constexpr size_t end_mark_words = 16;

inline void mark_stack_end(char* end) {
#pragma clang loop unroll(disable)
  for (size_t word = 0; word < end_mark_words; ++word) reinterpret_cast<char**>(end)[word] = end;
}

// Those of the running threads. Each switch sets its core's.
inline char* stack_limits[VOLE_CORES] = {vole_main_stack_limit};

[[gnu::always_inline]] inline char* thread_stack_limit() {
  return vole_uses_threads ? stack_limits[this_core()] : vole_main_stack_limit;
}

// Takes a place in core 0's interrupt stack, and gives the same place in that of another core.
[[gnu::always_inline]] inline char* in_interrupt_stack_of([[maybe_unused]] unsigned core, char* place) {
#if VOLE_CORES > 1
  if (core != 0) return vole_core_1_interrupt_stack_top - (vole_interrupt_stack_top - place);
#endif
  return place;
}

[[gnu::always_inline]] inline char* interrupt_stack_limit() {
  return in_interrupt_stack_of(this_core(), vole_interrupt_stack_limit);
}

}  // namespace vole
