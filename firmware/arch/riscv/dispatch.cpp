#include "kernel/cpu.h"
#include "platform.h"

// The build defines this from the program's claims.
extern "C" void vole_run_handlers(int number);

void vole_dispatch_interrupt() {
  uint32_t cause = 0;
  asm volatile("csrr %0, mcause" : "=r"(cause));
#ifdef VOLE_TRAP_MODE
  // A CLIC admits only more urgent interrupts, as a Cortex-M does.
  vole::restore_interrupts(vole::unmasked);
#endif
  // A CLIC keeps other state in the upper bits.
  vole_run_handlers(static_cast<int>(cause & 0x3FF));
}
