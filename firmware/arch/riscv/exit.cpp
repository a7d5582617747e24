#include "platform.h"

// Sleeps with interrupts masked. The simulator knows this state by the word in a1, and takes a0 as the
// status.
[[gnu::weak]] void vole_exit(int status) {
  register int code asm("a0") = status;
  register uint32_t mark asm("a1") = 0x564F4C45;
  asm volatile("csrci mstatus, 8\n1: wfi\nj 1b" : : "r"(code), "r"(mark) : "memory");
  __builtin_unreachable();
}
