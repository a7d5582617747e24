// The kernel's inline functions, under names that Go and C can call.
#include "heap/heap.h"
#include "kernel/cpu.h"

extern "C" {
[[gnu::always_inline]] uint32_t vole_mask_interrupts() { return vole_begin_critical_section(); }
[[gnu::always_inline]] void vole_restore_interrupts(uint32_t state) { vole::restore_interrupts(state); }
[[gnu::always_inline]] bool vole_in_interrupt() { return vole::in_interrupt(); }
}
