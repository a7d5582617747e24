// The boundary between the C library and the kernel. Numbers, structures and errors are Linux's.
#pragma once

#include <stdint.h>
#include <sys/syscall.h>

// The kernel's side, with its parameters in the order of RISC-V's registers a0 to a7. It never waits, since
// it runs in a trap. A failure is a negative error number.
extern "C" long vole_system_call(long first, long second, long third, long, long, long, long, long number);

namespace vole {

// Linux and picolibc agree on the error numbers up to 34.
inline constexpr long linux_enosys = 38;
inline constexpr long linux_clock_realtime = 0;
inline constexpr long linux_clock_monotonic = 1;

struct LinuxTime {
  int64_t seconds;
  int64_t nanoseconds;
};

[[gnu::always_inline]] inline long system_call(long number, long first = 0, long second = 0, long third = 0) {
#ifdef __riscv
  register long a0 asm("a0") = first;
  register long a1 asm("a1") = second;
  register long a2 asm("a2") = third;
  register long a7 asm("a7") = number;
  asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
#else
  return vole_system_call(first, second, third, 0, 0, 0, 0, number);
#endif
}

}  // namespace vole
