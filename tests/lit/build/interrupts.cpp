// Claims become the vector table: all handlers of a number run, a handler's own claims count, and code that
// cannot be reached claims nothing.
//
// RUN: %each_target { %run -target=$target %s | FileCheck --match-full-lines --implicit-check-not="{{[^ ]}}" %s; }
// RUN: vole build -target=cortex-m-qemu -o %t.elf %s && lacks "never linked" %t.elf
// CHECK: ran 111, in a handler 1, outside 0
#include <stdio.h>

#include "kernel/cpu.h"
#include "platform.h"

namespace {

#ifdef __riscv
constexpr int number = 3;
constexpr uintptr_t software_interrupt = 0x2000000;
void raise() { vole::register_at(software_interrupt) = 1; }
void acknowledge() { vole::register_at(software_interrupt) = 0; }
#else
constexpr int number = 29;
void raise() { vole::register_at(0xE000E200) = 1 << number; }
void acknowledge() {}
#endif

volatile int ran;
volatile bool was_in_handler;
volatile bool choice = true;

void third() { ran = ran + 100; }

void second() {
  vole_claim_interrupt(number, third);
  ran = ran + 10;
}

void first() {
  acknowledge();
  was_in_handler = vole::in_interrupt();
  ran = ran + 1;
}

void dead() {
  vole_claim_interrupt(number, dead);
  puts("never linked");
}

}  // namespace

bool wants_dead_driver = false;

int main() {
  if (wants_dead_driver) vole_claim_interrupt(number, dead);
  // Reachable is enough, and these two must not be merged into one call.
  if (choice) {
    vole_claim_interrupt(number, first);
  } else {
    vole_claim_interrupt(number, second);
  }
  vole_claim_interrupt(number, first);
  vole_set_interrupt_priority(number, 0x80);
  vole_enable_interrupt(number);
  raise();
  while (ran == 0) {
  }
  printf("ran %d, in a handler %d, outside %d\n", ran, was_in_handler, vole::in_interrupt());
}
