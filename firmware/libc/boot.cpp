// The part of start-up that is the same everywhere.
#include "kernel/system.h"
#include "platform.h"

using Constructor = void (*)();

extern "C" {

extern const Constructor __init_array_start[], __init_array_end[];

[[gnu::weak]] void vole_chip_init() {}

// The reset code comes here once variables have their first values.
[[noreturn]] void vole_boot() {
  vole::guard_main_stack();
  vole_chip_init();
#ifdef __riscv
  // As on Cortex-M, interrupts start unmasked, with every source off.
  asm volatile("csrsi mstatus, 8" : : : "memory");
#endif
  for (const Constructor* constructor = __init_array_start; constructor != __init_array_end; ++constructor) {
    (*constructor)();
  }
  vole_start();
}
}
