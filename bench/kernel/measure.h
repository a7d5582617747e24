// Counts instructions on cortex-m-qemu, where each takes 8 ns of the emulated clock.
#pragma once

#include <stdio.h>

#include "kernel/time.h"

#ifndef ROUNDS
#define ROUNDS 100000
#endif
inline constexpr int rounds = ROUNDS;

// Loop overhead is included.
inline void report(const char* what, vole::Duration start) {
  const int64_t tenths = ((vole::now() - start).nanoseconds * 10 / 8 + rounds / 2) / rounds;
  printf("%s: %d.%d instructions\n", what, static_cast<int>(tenths / 10), static_cast<int>(tenths % 10));
}

[[gnu::always_inline]] inline void pend_interrupt_0() {
  constexpr uintptr_t set_pending = 0xE000E200;
  asm volatile("str %0, [%1]\n .global pended\n pended: dsb\n isb" ::"r"(1), "r"(set_pending) : "memory");
}

// The end of the way from an interrupt to whoever waits for it, for reading off a trace.
[[gnu::always_inline]] inline void mark_woken() { asm volatile(".global woken\n woken:" ::: "memory"); }
