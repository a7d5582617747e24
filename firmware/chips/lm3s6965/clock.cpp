// The clock of QEMU's lm3s6965evb: SysTick counts, and timer 0 raises the alarm. Both run at 12.5 MHz.
#include "kernel/clock.h"

#include "arch/cortex_m/systick_counter.h"

namespace vole {
namespace {

constexpr uint32_t nanoseconds_per_cycle = 80;
constexpr int timer_interrupt = 19;
constexpr uintptr_t mode = 0x40030004;
constexpr uintptr_t enable = 0x4003000C;
constexpr uintptr_t interrupt_enable = 0x40030018;
constexpr uintptr_t interrupt_clear = 0x40030024;
constexpr uintptr_t interval = 0x40030028;

void on_timer() {
  register_at(interrupt_clear) = 1;
  on_alarm();
}

}  // namespace

void clock_start() {
  constexpr uint32_t one_shot = 1;
  SystickCounter::start();
  vole_claim_interrupt(timer_interrupt, on_timer);
  register_at(mode) = one_shot;
  register_at(interrupt_enable) = 1;
  enable_interrupt(timer_interrupt);
}

int64_t clock_now() { return static_cast<int64_t>(SystickCounter::read() * nanoseconds_per_cycle); }

void clock_set_alarm(int64_t deadline) {
  register_at(enable) = 0;
  register_at(interval) = nanoseconds_until(deadline) / nanoseconds_per_cycle + 1;
  register_at(enable) = 1;
}

}  // namespace vole
