// The core's own interrupts, in mie. A chip with a controller of its own replaces these.
#include "platform.h"

[[gnu::weak]] void vole_enable_interrupt(int number) {
  if (number < 32) asm volatile("csrs mie, %0" : : "r"(1U << number) : "memory");
}

[[gnu::weak]] void vole_disable_interrupt(int number) {
  if (number < 32) asm volatile("csrc mie, %0" : : "r"(1U << number) : "memory");
}

[[gnu::weak]] void vole_set_interrupt_priority(int /*number*/, uint8_t /*priority*/) {}
