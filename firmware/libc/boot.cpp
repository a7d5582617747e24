// The part of start-up that is the same everywhere, and the defaults that stand in for a kernel.
#include <stdlib.h>

#include "platform.h"

using Constructor = void (*)();

extern "C" {

extern const Constructor __init_array_start[], __init_array_end[];
[[gnu::weak]] void vole_go_main();
[[gnu::weak]] int vole_c_main(int count, char** arguments) asm("main");

[[gnu::weak]] void vole_chip_init() {}

[[gnu::weak]] void vole_start() {
  if (vole_go_main) {
    vole_go_main();
    vole_exit(0);
  }
  char* no_arguments = nullptr;
  exit(vole_c_main(0, &no_arguments));
}

[[gnu::weak]] void vole_fault() {
  constexpr char message[] = "fatal error: CPU fault\n";
  vole_console_write(message, sizeof message - 1);
  vole_exit(2);
}

// The reset code comes here once variables have their first values.
[[noreturn]] void vole_boot() {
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
