// What the kernel needs of a RISC-V core. Include kernel/cpu.h instead.
#pragma once

#include <stdint.h>

#include "kernel/system.h"

namespace vole {

// The state in which interrupts are not masked: a bit of mstatus.
inline constexpr uint32_t unmasked = 8;

// Returns the former state, for restore_interrupts.
[[gnu::always_inline]] inline uint32_t mask_interrupts() {
  uint32_t status = 0;
  asm volatile("csrrci %0, mstatus, 8" : "=r"(status)::"memory");
  return status & unmasked;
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

// Unlike in_interrupt, this holds wherever the stack pointer has strayed to. trap.S has the invariant.
[[gnu::always_inline]] inline bool on_interrupt_stack() {
  uintptr_t free_top = 0;
  asm volatile("csrr %0, mscratch" : "=r"(free_top));
  return free_top == 0;
}

// The report of a fault never lacks room here: see trap.S.
[[gnu::always_inline]] inline bool is_reporting_fault() { return false; }

// For a function that must not be given a frame.
[[gnu::always_inline]] inline char* leaf_stack_pointer() {
  char* pointer = nullptr;
  asm volatile("mv %0, sp" : "=r"(pointer));
  return pointer;
}

// Faults with the stack pointer there. Nothing else runs meanwhile.
[[noreturn, gnu::always_inline]] inline void fault_at(char* stack_pointer) {
  asm volatile("csrci mstatus, 8\n mv sp, %0\n unimp" ::"r"(stack_pointer) : "memory");
  __builtin_unreachable();
}

// Claiming the return address register keeps the function's prologue ahead of this.
[[gnu::always_inline]] inline char* stack_pointer() {
  char* pointer = nullptr;
  asm volatile("mv %0, sp" : "=r"(pointer)::"ra");
  return pointer;
}

#define VOLE_COPY_16_BYTES(to, from)                                       \
  ".irp offset,0,4,8,12\n lw t0, \\offset(" from ")\n sw t0, \\offset(" to \
  ")\n.endr\n"                                                             \
  "addi " to ", " to ", 16\n addi " from ", " from ", 16\n"

// Copies a positive multiple of 16 bytes. Compilers make a slower loop of this, or a call.
[[gnu::always_inline]] inline void copy_frames(void* to, const char* from, uint32_t bytes) {
  const char* end = from + bytes;
  asm volatile("1:\n" VOLE_COPY_16_BYTES("%0", "%1") "bne %1, %2, 1b"
               : "+&r"(to), "+&r"(from)
               : "r"(end)
               : "t0", "memory");
}

#define VOLE_PRESERVED_INTEGERS "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"
#ifdef __riscv_flen
#define VOLE_PRESERVED_REGISTERS                                                                         \
  VOLE_PRESERVED_INTEGERS, "fs0", "fs1", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", \
      "fs11"
#else
#define VOLE_PRESERVED_REGISTERS VOLE_PRESERVED_INTEGERS
#endif

// Moves the stack pointer to `bottom` and copies `bytes` there, if that is positive. Returns `result`. The
// calling function must do nothing more but return.
[[gnu::always_inline]] inline uint32_t restore_frames(char* bottom, const char* frames, int32_t bytes,
                                                      uint32_t result) {
  const char* end = bottom + bytes;
  asm volatile("mv sp, %1\n j 2f\n 1:\n" VOLE_COPY_16_BYTES("%1", "%2") "2: bltu %1, %3, 1b"
               : "+&r"(result), "+&r"(bottom), "+&r"(frames)
               : "r"(end)
               : VOLE_PRESERVED_REGISTERS, "ra", "t0", "memory");
  return result;
}

// Calls code(argument) on an empty stack, and has it return to `then`. Zeros in the preserved registers keep
// no garbage alive.
template <typename Argument>
[[noreturn, gnu::always_inline]] inline void start_on_stack(Argument* argument, void (*code)(Argument*),
                                                            char* top, void (*then)()) {
  register Argument* a0 asm("a0") = argument;
  register auto a1 asm("a1") = code;
  register char* a2 asm("a2") = top;
  register auto a3 asm("a3") = then;
  asm volatile(
      "mv sp, a2\n mv ra, a3\n"
      ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n li s\\n, 0\n.endr\n"
      "jr a1" ::"r"(a0),
      "r"(a1), "r"(a2), "r"(a3)
      : "memory");
  __builtin_unreachable();
}

// Makes the calling function save the preserved registers in its frame, where the collector finds them.
[[gnu::always_inline]] inline void spill_preserved_registers() {
  asm volatile("" ::: VOLE_PRESERVED_REGISTERS);
}

}  // namespace vole
