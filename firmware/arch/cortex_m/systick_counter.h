// SysTick as a 64-bit count of processor cycles, for chips whose own timers cannot be read.
#pragma once

#include <stdint.h>

#include "kernel/lock.h"
#include "platform.h"

namespace vole {

class SystickCounter {
 public:
  static void start() {
    constexpr int systick = -1;
    constexpr uint32_t count_cycles_and_interrupt = 7;
    vole_claim_interrupt(systick, on_wrap);
    register_at(reload) = largest;
    register_at(current) = 0;
    register_at(control) = count_cycles_and_interrupt;
  }

  // Whoever first sees the flag counts the wrap, since reading clears it.
  static uint64_t read() {
    constexpr uint32_t reached_zero = 1 << 16;
    const Lock lock;
    uint32_t value = register_at(current);
    if ((register_at(control) & reached_zero) != 0) {
      ++wraps_;
      value = register_at(current);
    }
    const uint64_t cycles = static_cast<uint64_t>(wraps_) << 24 | (-value & largest);
    if (cycles > latest_) latest_ = cycles;
    return latest_;
  }

 private:
  static constexpr uintptr_t control = 0xE000E010;
  static constexpr uintptr_t reload = 0xE000E014;
  static constexpr uintptr_t current = 0xE000E018;
  static constexpr uint32_t largest = 0xFFFFFF;

  static void on_wrap() { read(); }

  static inline uint32_t wraps_ = 0;
  static inline uint64_t latest_ = 0;
};

}  // namespace vole
