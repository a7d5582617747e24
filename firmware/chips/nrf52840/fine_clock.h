// The clock of programs with threads: TIMER4, counting microseconds from the 32 MHz crystal. The RTC's steps
// of 30.5 us are too coarse for deadlines. The price is that the crystal runs while the core sleeps.
#pragma once

#include <registers/clock.h>
#include <registers/interrupts.h>
#include <registers/timer.h>
#include <stdint.h>

#include "chip.h"
#include "kernel/clock.h"
#include "kernel/lock.h"
#include "platform.h"

namespace vole::nrf52840 {

class FineClock {
 public:
  // The timer runs from the RC oscillator until the crystal is ready.
  static void start() {
    using namespace nrf::Timer;
    constexpr uint32_t divide_by_16 = 4;
    constexpr uint32_t count_in_32_bits = 3;
    vole_claim_interrupt(nrf::irq::timer4, on_interrupt);
    trigger(nrf::clock.tasks_hfclkstart());
    timer.prescaler().write_word(divide_by_16);
    timer.bitmode().write_word(count_in_32_bits);
    timer.cc(beat).write_word(beat_period);
    timer.intenset().write(Intenset::Compare0{1}, Intenset::Compare1{1});
    trigger(timer.tasks_start());
    vole_enable_interrupt(nrf::irq::timer4);
  }

  // Each reading adds the difference to a wider count. The beat sees to it that there are readings.
  static int64_t now() {
    const Lock lock;
    counted_ += capture() - static_cast<uint32_t>(counted_);
    return static_cast<int64_t>(counted_ * 1000);
  }

  // The timer compares for equality, so a moment that has passed must be set again.
  static void set_alarm(int64_t deadline) {
    const uint32_t delay = nanoseconds_until(deadline) / 1000 + 1;
    for (auto from = static_cast<uint32_t>(counted_), ahead = delay;; ahead = 2) {
      timer.cc(alarm).write_word(from + ahead);
      const uint32_t reached = capture();
      if (reached - from < ahead) return;
      from = reached;
    }
  }

 private:
  static constexpr nrf::Timer::Block timer = nrf::timer4;
  static constexpr int alarm = 0;
  static constexpr int beat = 1;
  static constexpr int reading = 2;
  static constexpr uint32_t beat_period = 1U << 30;

  // Needs the lock.
  static uint32_t capture() {
    trigger(timer.tasks_capture(reading));
    return timer.cc(reading).read();
  }

  static void on_interrupt() {
    if (take_event(timer.events_compare(beat))) {
      timer.cc(beat).write_word(timer.cc(beat).read() + beat_period);
      now();
    }
    if (take_event(timer.events_compare(alarm))) on_alarm();
  }

  static inline uint64_t counted_ = 0;
};

}  // namespace vole::nrf52840
