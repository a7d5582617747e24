// The NVIC, and the priorities of the core's own exceptions, whose numbers are negative.
#include "kernel/cpu.h"
#include "platform.h"

namespace {

constexpr uintptr_t set_enable = 0xE000E100;
constexpr uintptr_t clear_enable = 0xE000E180;
constexpr uintptr_t priorities = 0xE000E400;
constexpr uintptr_t end_of_exception_priorities = 0xE000ED24;

[[gnu::always_inline]] inline void write_bit(uintptr_t bits, int number) {
  if (number >= 0) vole::register_at(bits + number / 32 * 4) = 1U << number % 32;
}

}  // namespace

void vole_enable_interrupt(int number) {
  // What the handler reads must have been written by now.
  asm volatile("" ::: "memory");
  write_bit(set_enable, number);
}

void vole_disable_interrupt(int number) {
  write_bit(clear_enable, number);
  asm volatile("dsb\n isb" ::: "memory");
}

void vole_set_interrupt_priority(int number, uint8_t priority) {
  // ARMv6-M takes only whole words here.
  const uintptr_t byte = (number < 0 ? end_of_exception_priorities : priorities) + number;
  volatile uint32_t& word = vole::register_at(byte & ~3U);
  const uint32_t shift = byte % 4 * 8;
  const uint32_t state = vole::mask_interrupts();
  word = (word & ~(0xFFU << shift)) | uint32_t{priority} << shift;
  vole::restore_interrupts(state);
}
