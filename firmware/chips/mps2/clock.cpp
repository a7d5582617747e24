// The clock of QEMU's MPS2 boards: SysTick counts, and timer 1 raises the alarm. Both run at 25 MHz.
#include "kernel/clock.h"

#include "arch/cortex_m/systick_counter.h"

namespace vole {
namespace {

constexpr uint32_t nanoseconds_per_cycle = 40;
constexpr int timer_interrupt = 9;
constexpr uintptr_t control = 0x40001000;
constexpr uintptr_t value = 0x40001004;  // with no reload value, it counts down once
constexpr uintptr_t interrupt_clear = 0x4000100C;

void on_timer() {
  register_at(control) = 0;
  register_at(interrupt_clear) = 1;
  on_alarm();
}

}  // namespace

void clock_start() {
  SystickCounter::start();
  vole_claim_interrupt(timer_interrupt, on_timer);
  enable_interrupt(timer_interrupt);
}

int64_t clock_now() { return static_cast<int64_t>(SystickCounter::read() * nanoseconds_per_cycle); }

void clock_set_alarm(int64_t deadline) {
  constexpr uint32_t count_and_interrupt = 9;
  register_at(value) = nanoseconds_until(deadline) / nanoseconds_per_cycle + 1;
  register_at(control) = count_and_interrupt;
}

}  // namespace vole
