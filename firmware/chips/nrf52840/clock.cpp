// RTC1 counts at 32,768 Hz in 24 bits, and so wraps every 512 seconds. Each reading adds the difference to a
// wider count, and two interrupts a round see to it that there are readings.
#include "kernel/clock.h"

#include <registers/interrupts.h>
#include <registers/rtc.h>

#include "chip.h"
#include "fine_clock.h"
#include "kernel/lock.h"
#include "platform.h"

namespace vole {
namespace {

using namespace nrf52840;
using namespace nrf::Rtc;
constexpr Block rtc = nrf::rtc1;

constexpr uint32_t counter_mask = Counter::Counter::mask;
uint64_t ticks = 0;

uint64_t read_ticks() {
  const Lock lock;
  ticks += (rtc.counter().read() - static_cast<uint32_t>(ticks)) & counter_mask;
  return ticks;
}

void on_interrupt() {
  clear_event(rtc.events_ovrflw());
  clear_event(rtc.events_compare(1));
  read_ticks();
  if (take_event(rtc.events_compare(0))) on_alarm();
}

}  // namespace

void clock_start() {
  if (vole_uses_threads) {
    FineClock::start();
    return;
  }
  vole_uses_slow_clock = true;
  start_slow_clock();
  vole_claim_interrupt(nrf::irq::rtc1, on_interrupt);
  rtc.cc(0).write_word(counter_mask);
  rtc.cc(1).write_word(counter_mask / 2);
  rtc.intenset().write(Intenset::Ovrflw{1}, Intenset::Compare0{1}, Intenset::Compare1{1});
  trigger(rtc.tasks_start());
  vole_enable_interrupt(nrf::irq::rtc1);
}

// 64 ticks are a whole number of nanoseconds.
int64_t clock_now() {
  if (vole_uses_threads) return FineClock::now();
  constexpr uint32_t ns_in_64_ticks = 1'953'125;
  const uint64_t count = read_ticks();
  return static_cast<int64_t>(count / 64 * ns_in_64_ticks +
                              static_cast<uint32_t>(count % 64) * ns_in_64_ticks / 64);
}

// The counter misses a value that is less than two ticks ahead. One of those also makes up for the part of a
// tick that had passed unseen when the deadline was worked out, so that no sleep is shorter than was asked.
void clock_set_alarm(int64_t deadline) {
  if (vole_uses_threads) {
    FineClock::set_alarm(deadline);
    return;
  }
  constexpr uint64_t ticks_per_ns = (uint64_t{32'768} << 32) / 1'000'000'000;
  const auto delay = static_cast<uint32_t>(nanoseconds_until(deadline) * ticks_per_ns >> 32);
  for (auto from = static_cast<uint32_t>(ticks);;) {
    rtc.cc(0).write_word((from + delay + 2) & counter_mask);
    const uint32_t reached = rtc.counter().read();
    if (((reached - from) & counter_mask) <= delay) return;
    from = reached;
  }
}

}  // namespace vole
