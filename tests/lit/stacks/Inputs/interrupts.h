// Two interrupts that software can raise, of which the second is the more urgent.
#pragma once

#include "kernel/cpu.h"
#include "platform.h"

#ifdef __riscv
constexpr int outer_interrupt = 3;
constexpr int inner_interrupt = 12;  // Only a CLIC has this one.
inline void set_pending(int number, bool pending) {
  if (number == outer_interrupt) {
    vole::register_at(0x02000000) = pending ? 1 : 0;
  } else {
    vole::register_at<uint8_t>(0x02800000 + number) = pending ? 1 : 0;
  }
}
#else
constexpr int outer_interrupt = 26;
constexpr int inner_interrupt = 27;
inline void set_pending(int number, bool pending) {
  vole::register_at(pending ? 0xE000E200 : 0xE000E280) = 1 << number;
}
#endif

inline volatile bool handled[2];

// Returns once the handler has.
inline void interrupt_and_wait(int number) {
  vole_set_interrupt_priority(number, number == outer_interrupt ? 0x80 : 0x40);
  vole_enable_interrupt(number);
  set_pending(number, true);
  while (!handled[number == inner_interrupt]) {
  }
}

inline void acknowledge(int number) {
  set_pending(number, false);
  handled[number == inner_interrupt] = true;
}
