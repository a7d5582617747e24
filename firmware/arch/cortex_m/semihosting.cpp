// For Go's package device/arm.
#include <stdint.h>

extern "C" int vole_semihosting_call(int number, uintptr_t argument) {
  register int operation asm("r0") = number;
  register uintptr_t block asm("r1") = argument;
  asm volatile("bkpt 0xAB" : "+r"(operation), "+r"(block) : : "memory");
  return operation;
}
