// What the kernel needs of a Cortex-M core. Include kernel/cpu.h instead.
#pragma once

#include <stdint.h>

namespace vole {

// The state in which interrupts are not masked.
inline constexpr uint32_t unmasked = 0;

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

// Claiming the return address register keeps the function's prologue ahead of this.
[[gnu::always_inline]] inline char* stack_pointer() {
  char* pointer = nullptr;
  asm volatile("mov %0, sp" : "=r"(pointer)::"lr");
  return pointer;
}

// Copies a positive multiple of 8 bytes. Compilers make a slower loop of this, or a call.
[[gnu::always_inline]] inline void copy_frames(void* to, const void* from, uint32_t bytes) {
#if __ARM_ARCH_ISA_THUMB >= 2
  asm volatile(
      "lsls r4, %2, #28\n"
      "bpl 3f\n ldm %1!, {r4, r5}\n stm %0!, {r4, r5}\n"
      "3: bcc 4f\n ldm %1!, {r4-r7}\n stm %0!, {r4-r7}\n"
      "4: lsrs %2, #5\n beq 2f\n"
      "1: ldm %1!, {r4-r11}\n stm %0!, {r4-r11}\n subs %2, #1\n bne 1b\n"
      "2:"
      : "+r"(to), "+r"(from), "+r"(bytes)::"r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "cc", "memory");
#else
  asm volatile("1: ldm %1!, {r2, r3}\n stm %0!, {r2, r3}\n subs %2, #8\n bne 1b"
               : "+l"(to), "+l"(from), "+l"(bytes)::"r2", "r3", "cc", "memory");
#endif
}

#ifdef __ARM_FP
#define VOLE_PRESERVED_REGISTERS \
  "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#else
#define VOLE_PRESERVED_REGISTERS "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11"
#endif

// Moves the stack pointer to `bottom`, and then, since an interrupt writes below it, copies `bytes` there if
// that is positive. Returns `result`. The calling function must do nothing more but return.
[[gnu::always_inline]] inline uint32_t restore_frames(char* bottom, const char* frames, int32_t bytes,
                                                      uint32_t result) {
  register uint32_t r0 asm("r0") = result;
  register char* r1 asm("r1") = bottom;
  register const char* r2 asm("r2") = frames;
  register int32_t r3 asm("r3") = bytes;
  asm volatile(
      "mov sp, r1\n"
#if __ARM_ARCH_ISA_THUMB >= 2
      "cmp r3, #0\n ble 2f\n"
      "lsls r4, r3, #28\n"
      "bpl 3f\n ldm r2!, {r4, r5}\n stm r1!, {r4, r5}\n"
      "3: bcc 4f\n ldm r2!, {r4-r7}\n stm r1!, {r4-r7}\n"
      "4: lsrs r3, #5\n beq 2f\n"
      "1: ldm r2!, {r4-r11}\n stm r1!, {r4-r11}\n subs r3, #1\n bne 1b\n"
      "2:"
#else
      "b 2f\n"
      "1: ldm r2!, {r4, r5}\n stm r1!, {r4, r5}\n"
      "2: subs r3, #8\n bge 1b"
#endif
      : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3)::VOLE_PRESERVED_REGISTERS, "lr", "cc", "memory");
  return r0;
}

// Calls code(argument) on an empty stack, and has it return to `then`. Zeros in the preserved registers keep
// no garbage alive.
template <typename Argument>
[[noreturn, gnu::always_inline]] inline void start_on_stack(Argument* argument, void (*code)(Argument*),
                                                            char* top, void (*then)()) {
  register Argument* r0 asm("r0") = argument;
  register auto r1 asm("r1") = code;
  register char* r2 asm("r2") = top;
  register auto r3 asm("r3") = then;
  asm volatile(
      "mov sp, r2\n mov lr, r3\n movs r4, #0\n"
      ".irp n,5,6,7,8,9,10,11\n mov r\\n, r4\n.endr\n"
      "bx r1" ::"r"(r0),
      "r"(r1), "r"(r2), "r"(r3)
      : "memory");
  __builtin_unreachable();
}

[[gnu::always_inline]] inline bool on_interrupt_stack() { return in_interrupt(); }

// A second fault would then lock the core up.
[[gnu::always_inline]] inline bool is_reporting_fault() {
  constexpr uint32_t hard_fault = 3;
  uint32_t exception = 0;
  asm volatile("mrs %0, ipsr" : "=r"(exception));
  return exception == hard_fault;
}

// For a function that must not be given a frame.
[[gnu::always_inline]] inline char* leaf_stack_pointer() {
  char* pointer = nullptr;
  asm volatile("mov %0, sp" : "=r"(pointer));
  return pointer;
}

// Faults with the stack pointer there. Nothing else runs meanwhile.
[[noreturn, gnu::always_inline]] inline void fault_at(char* stack_pointer) {
  asm volatile("cpsid i\n mov sp, %0\n udf #0" ::"r"(stack_pointer) : "memory");
  __builtin_unreachable();
}

inline void enable_interrupt(int number) {
  constexpr uintptr_t set_enable = 0xE000E100;
  reinterpret_cast<volatile uint32_t*>(set_enable)[number / 32] = 1U << number % 32;
}

// Makes the calling function save the preserved registers in its frame, where the collector finds them.
[[gnu::always_inline]] inline void spill_preserved_registers() {
  asm volatile("" ::: VOLE_PRESERVED_REGISTERS);
}

}  // namespace vole
