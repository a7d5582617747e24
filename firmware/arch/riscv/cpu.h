// What the kernel needs of a RISC-V core. Include kernel/cpu.h instead.
#pragma once

#include <stdint.h>

#include "kernel/system.h"

namespace vole {

inline constexpr uint32_t status_interrupts_enabled = 8;

// Returns the former state, for restore_interrupts.
[[gnu::always_inline]] inline uint32_t mask_interrupts() {
  uint32_t status = 0;
  asm volatile("csrrci %0, mstatus, 8" : "=r"(status)::"memory");
  return status & status_interrupts_enabled;
}

[[gnu::always_inline]] inline void restore_interrupts(uint32_t state) {
  asm volatile("csrs mstatus, %0" ::"r"(state) : "memory");
}

// With interrupts masked: lets those that are pending run, and masks them again.
[[gnu::always_inline]] inline void admit_interrupts() {
  asm volatile("csrsi mstatus, 8\n csrci mstatus, 8" ::: "memory");
}

// Sleeps until an interrupt is pending, masked or not.
[[gnu::always_inline]] inline void wait_for_interrupt() { asm volatile("wfi" ::: "memory"); }

// The core does not say, but only handlers run on the interrupt stack.
[[gnu::always_inline]] inline bool in_interrupt() {
  const char* stack_pointer = nullptr;
  asm("mv %0, sp" : "=r"(stack_pointer));
  return stack_pointer > vole_interrupt_stack_bottom && stack_pointer < vole_interrupt_stack_top;
}

// The function must not return.
[[gnu::always_inline]] inline void call_on_stack(void (*function)(), char* stack_top) {
  asm volatile("mv sp, %1\n jr %0" ::"r"(function), "r"(stack_top) : "memory");
}

// Copies [from, end), a multiple of 8 bytes. Compilers make a slower loop of this, or a call.
[[gnu::always_inline]] inline void copy_word_pairs(void* to, const void* from, const void* end) {
  asm volatile(
      "j 2f\n"
      "1: lw a4, 0(%1)\n lw a5, 4(%1)\n sw a4, 0(%0)\n sw a5, 4(%0)\n"
      "addi %0, %0, 8\n addi %1, %1, 8\n"
      "2: bne %1, %2, 1b"
      : "+r"(to), "+r"(from)
      : "r"(end)
      : "a4", "a5", "memory");
}

// Makes the calling function save the preserved registers in its frame, where the collector finds them.
[[gnu::always_inline]] inline void spill_preserved_registers() {
  asm volatile("" ::: "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11");
}

// The registers that a call preserves, and the return address.
#ifdef __riscv_flen
inline constexpr int preserved_words = 25;
#else
inline constexpr int preserved_words = 13;
#endif
inline constexpr int return_address_word = 0;

}  // namespace vole
