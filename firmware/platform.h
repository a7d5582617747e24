// What start-up, the linker script and the chip give to the rest of the firmware, and what they ask of it.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// From the linker script. Stacks and the heap are aligned to 16, and start-up does not clear them.
extern char vole_stack_guard[];  // Up to vole_stack_bottom: memory kept unused, where RAM goes on below.
extern char vole_stack_bottom[], vole_stack_top[];
extern char vole_interrupt_stack_bottom[], vole_interrupt_stack_top[];
extern char vole_data_start[], vole_data_end[];
extern char vole_bss_start[], vole_bss_end[];
extern char vole_heap_start[], vole_heap_end[];
extern char vole_flash_start[], vole_flash_end[];
extern char vole_image_end[];  // The end of what the program occupies in flash.

// Start-up calls these in turn, with the constructors between them. The first has a weak default.
void vole_chip_init();
__attribute__((noreturn)) void vole_start();

// Runs on the interrupt stack after a CPU fault, or for an interrupt that nothing claims.
void vole_fault();

// Makes `handler` run for an interrupt, from reset on, provided that the program can reach this call. The
// build removes the call, so both arguments must be constants. All handlers of one number run.
// In an object or an archive the call stays, and the claim holds from then on. There may be eight of those.
// Cortex-M counts as CMSIS does (SysTick is -1, PendSV -2), and RISC-V as mcause does.
#ifdef __clang__
__attribute__((nomerge))
#endif
void vole_claim_interrupt(int number, void (*handler)());

// The interrupt controller of the calling core. A priority is a byte, of which chips keep the top few bits,
// and lower is more urgent. RISC-V's defaults are weak: they serve mie's bits, and know no priorities.
void vole_enable_interrupt(int number);
void vole_disable_interrupt(int number);
void vole_set_interrupt_priority(int number, uint8_t priority);

// RISC-V: runs the handlers of the interrupt in mcause. For the trap entry.
void vole_dispatch_interrupt();

// Returns once the console has taken every byte. Any context.
void vole_console_write(const char* bytes, size_t count);
// The next byte that has arrived, or -1. Never waits.
int vole_console_read();

// Ends the emulator or simulator with this status. A real chip sleeps until it is reset.
__attribute__((noreturn)) void vole_exit(int status);

// Thread-local storage. Each further thread needs a block of vole_tls_size() bytes, at any alignment.
// vole_tls_init fills it and returns the thread's pointer, which belongs in tp on RISC-V and in
// vole_thread_pointer on ARM while the thread runs.
size_t vole_tls_size();
void* vole_tls_init(void* block);
#ifdef __arm__
extern void* vole_thread_pointer[];  // One for each core.
#endif

#ifdef __cplusplus
}

namespace vole {

// A register of a device that has no table.
template <typename Word = uint32_t>
[[gnu::always_inline]] inline volatile Word& register_at(uintptr_t address) {
  return *reinterpret_cast<volatile Word*>(address);
}

}  // namespace vole
#endif
