// What the kernel needs of a Cortex-M core. Include kernel/cpu.h instead.
#pragma once

#include <stdint.h>

namespace vole {

// Returns the former state, for restore_interrupts.
[[gnu::always_inline]] inline uint32_t mask_interrupts() {
  uint32_t state = 0;
  asm volatile("mrs %0, primask\n cpsid i" : "=r"(state)::"memory");
  return state;
}

[[gnu::always_inline]] inline void restore_interrupts(uint32_t state) {
  asm volatile("msr primask, %0" ::"r"(state) : "memory");
}

// With interrupts masked: lets those that are pending run, and masks them again.
[[gnu::always_inline]] inline void admit_interrupts() {
  asm volatile("cpsie i\n isb\n cpsid i" ::: "memory");
}

// Sleeps until an interrupt is pending, masked or not.
[[gnu::always_inline]] inline void wait_for_interrupt() { asm volatile("dsb\n wfi" ::: "memory"); }

[[gnu::always_inline]] inline bool in_interrupt() {
  uint32_t exception = 0;
  asm("mrs %0, ipsr" : "=r"(exception));
  return exception != 0;
}

// Copies [from, end), a multiple of 8 bytes. Compilers make a slower loop of this, or a call.
[[gnu::always_inline]] inline void copy_word_pairs(void* to, const void* from, const void* end) {
  asm volatile(
      "b 2f\n"
      "1: ldm %1!, {r2, r3}\n"
      "stm %0!, {r2, r3}\n"
      "2: cmp %1, %2\n"
      "bne 1b"
      : "+l"(to), "+l"(from)
      : "r"(end)
      : "r2", "r3", "cc", "memory");
}

// The function must not return.
[[gnu::always_inline]] inline void call_on_stack(void (*function)(), char* stack_top) {
  asm volatile("mov sp, %1\n bx %0" ::"r"(function), "r"(stack_top) : "memory");
}

inline void enable_interrupt(int number) {
  constexpr uintptr_t set_enable = 0xE000E100;
  reinterpret_cast<volatile uint32_t*>(set_enable)[number / 32] = 1U << number % 32;
}

// Makes the calling function save the preserved registers in its frame, where the collector finds them.
[[gnu::always_inline]] inline void spill_preserved_registers() {
  asm volatile("" ::: "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11");
}

// The registers that a call preserves, and the return address.
#ifdef __ARM_FP
inline constexpr int preserved_words = 25;
#else
inline constexpr int preserved_words = 9;
#endif
inline constexpr int return_address_word = 8;

}  // namespace vole
