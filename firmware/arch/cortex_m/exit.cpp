#include "platform.h"

#ifdef VOLE_EMULATED

// Semihosting's SYS_EXIT_EXTENDED, with the reason "application exit".
void vole_exit(int status) {
  const int block[] = {0x20026, status};
  register int operation asm("r0") = 0x20;
  register const int* argument asm("r1") = block;
  asm volatile("bkpt 0xAB" : : "r"(operation), "r"(argument) : "memory");
  __builtin_unreachable();
}

#else

// Sleeps with interrupts masked. The simulator knows this state by the word in r1, and takes r0 as the
// status.
[[gnu::weak]] void vole_exit(int status) {
  register int code asm("r0") = status;
  register uint32_t mark asm("r1") = 0x564F4C45;
  asm volatile("cpsid i\n1: wfi\nb 1b" : : "r"(code), "r"(mark) : "memory");
  __builtin_unreachable();
}

#endif
