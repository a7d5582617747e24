#pragma once

#include <stdint.h>

#include "kernel/cpu.h"
#include "kernel/features.h"

namespace vole {

// With interrupts masked: keep the other core out, and let it in again. Calls nest. While the first waits it
// restores interrupts to `state`. It returns that with a note of the nesting, which masking ignores.
uint32_t lock_cores(uint32_t state);
void unlock_cores(uint32_t state);

[[gnu::always_inline]] inline uint32_t enter_lock() {
  const uint32_t state = mask_interrupts();
  return two_cores() ? lock_cores(state) : state;
}

[[gnu::always_inline]] inline void leave_lock(uint32_t state) {
  if (two_cores()) unlock_cores(state);
  restore_interrupts(state);
}

// The kernel's one lock. While it is held no handler, other thread or other core enters the kernel.
// Any context may take it, and it nests. Hold it for a few dozen instructions, and never wait under it.
class Lock {
 public:
  [[gnu::always_inline]] Lock() : state_(enter_lock()) {}
  [[gnu::always_inline]] ~Lock() { leave_lock(state_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  uint32_t state_;
};

// The lock, for data that needs it only in programs with some feature.
class LockIf {
 public:
  [[gnu::always_inline]] explicit LockIf(bool needed) : needed_(needed), state_(needed ? enter_lock() : 0) {}
  [[gnu::always_inline]] ~LockIf() {
    if (needed_) leave_lock(state_);
  }
  LockIf(const LockIf&) = delete;
  LockIf& operator=(const LockIf&) = delete;

 private:
  bool needed_;
  uint32_t state_;
};

}  // namespace vole
