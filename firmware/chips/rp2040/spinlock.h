// The hardware spinlocks that the kernel keeps for itself. Take one only with interrupts masked.
#pragma once

#include <stdint.h>

#include "kernel/cpu.h"
#include "platform.h"

namespace vole {

inline constexpr uintptr_t kernel_spinlock = 0xD0000100 + 4 * 30;
inline constexpr uintptr_t atomics_spinlock = 0xD0000100 + 4 * 31;

// While it waits it restores interrupts to `state`.
[[gnu::always_inline]] inline void take_spinlock(uintptr_t spinlock, uint32_t state) {
  while (register_at(spinlock) == 0) {
    restore_interrupts(state);
    mask_interrupts();
  }
  asm volatile("dmb" ::: "memory");
}

[[gnu::always_inline]] inline void release_spinlock(uintptr_t spinlock) {
  asm volatile("dmb" ::: "memory");
  register_at(spinlock) = 1;
}

}  // namespace vole
