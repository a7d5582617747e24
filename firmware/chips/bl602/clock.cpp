// The machine timer, which start-up has set to count microseconds in 64 bits.
#include "kernel/clock.h"

#include <registers/interrupts.h>

#include "platform.h"

namespace vole {
namespace {

constexpr uintptr_t compare = 0x02004000;
constexpr uintptr_t counter = 0x0200BFF8;

uint64_t microseconds_counted() {
  for (;;) {
    const uint32_t high = register_at(counter + 4);
    const uint32_t low = register_at(counter);
    if (register_at(counter + 4) == high) return uint64_t{high} << 32 | low;
  }
}

// The interrupt lasts for as long as the counter is past the alarm.
void on_interrupt() {
  vole_disable_interrupt(bl602::irq::machine_timer);
  on_alarm();
}

}  // namespace

void clock_start() { vole_claim_interrupt(bl602::irq::machine_timer, on_interrupt); }

int64_t clock_now() { return static_cast<int64_t>(microseconds_counted() * 1000); }

void clock_set_alarm(int64_t deadline) {
  const uint64_t counted = microseconds_counted();
  const uint64_t due = counted + nanoseconds_until(deadline, static_cast<int64_t>(counted * 1000)) / 1000 + 1;
  register_at(compare) = static_cast<uint32_t>(due);
  register_at(compare + 4) = static_cast<uint32_t>(due >> 32);
  vole_enable_interrupt(bl602::irq::machine_timer);
}

}  // namespace vole
