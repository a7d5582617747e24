// The clock of QEMU's microbit: SysTick counts at 16 MHz, and timer 0 raises the alarm at 1 MHz.
#include "kernel/clock.h"

#include "arch/cortex_m/systick_counter.h"

namespace vole {
namespace {

constexpr int timer_interrupt = 8;
constexpr uintptr_t start = 0x40008000;
constexpr uintptr_t stop = 0x40008004;
constexpr uintptr_t clear = 0x4000800C;
constexpr uintptr_t compared = 0x40008140;
constexpr uintptr_t interrupt_enable = 0x40008304;
constexpr uintptr_t width = 0x40008508;
constexpr uintptr_t prescaler = 0x40008510;
constexpr uintptr_t compare = 0x40008540;

void on_timer() {
  register_at(stop) = 1;
  register_at(compared) = 0;
  on_alarm();
}

}  // namespace

void clock_start() {
  constexpr uint32_t thirty_two_bits = 3;
  constexpr uint32_t divide_by_16 = 4;
  SystickCounter::start();
  vole_claim_interrupt(timer_interrupt, on_timer);
  register_at(width) = thirty_two_bits;
  register_at(prescaler) = divide_by_16;
  register_at(interrupt_enable) = 1 << 16;
  enable_interrupt(timer_interrupt);
}

int64_t clock_now() {
  const uint64_t cycles = SystickCounter::read();
  return static_cast<int64_t>(cycles * 64 - cycles - cycles / 2);
}

// A shift stands in for the division by 1,000. That makes a long delay early, which does no harm.
void clock_set_alarm(int64_t deadline) {
  register_at(stop) = 1;
  register_at(clear) = 1;
  register_at(compare) = nanoseconds_until(deadline) / 1024 + 1;
  register_at(start) = 1;
}

}  // namespace vole
