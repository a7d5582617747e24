// The clock of QEMU's virt board: the machine timer, at 10 MHz.
#include "kernel/clock.h"

#include "platform.h"

namespace vole {
namespace {

constexpr uint32_t nanoseconds_per_tick = 100;
constexpr int timer_interrupt = 7;
constexpr uintptr_t compare_low = 0x02004000;
constexpr uintptr_t compare_high = 0x02004004;
constexpr uintptr_t time_low = 0x0200BFF8;
constexpr uintptr_t time_high = 0x0200BFFC;

uint64_t ticks() {
  for (;;) {
    const uint32_t high = register_at(time_high);
    const uint32_t low = register_at(time_low);
    if (register_at(time_high) == high) return static_cast<uint64_t>(high) << 32 | low;
  }
}

void on_timer() {
  asm volatile("csrc mie, %0" ::"r"(1 << timer_interrupt));
  on_alarm();
}

}  // namespace

void clock_start() { vole_claim_interrupt(timer_interrupt, on_timer); }

int64_t clock_now() { return static_cast<int64_t>(ticks() * nanoseconds_per_tick); }

void clock_set_alarm(int64_t deadline) {
  const uint32_t delay = nanoseconds_until(deadline) / nanoseconds_per_tick + 1;
  const uint64_t due = ticks() + delay;
  register_at(compare_low) = static_cast<uint32_t>(due);
  register_at(compare_high) = static_cast<uint32_t>(due >> 32);
  asm volatile("csrs mie, %0" ::"r"(1 << timer_interrupt));
}

}  // namespace vole
