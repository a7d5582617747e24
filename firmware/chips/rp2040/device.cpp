#include "drivers/device.h"

#include <registers/psm.h>
#include <registers/rosc.h>
#include <registers/watchdog.h>

#include "drivers/serial.h"
#include "rom.h"

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::Watchdog;

// Erratum E1: the watchdog counts down twice each microsecond.
constexpr uint32_t counts_per_ms = 2000;
uint32_t watchdog_counts = 0;

// Everything but the oscillators.
void choose_what_resets() {
  using namespace rp::Psm::Wdsel;
  rp::psm.wdsel().write_word(((Proc1::mask << 1) - 1) & ~(Rosc::mask | Xosc::mask));
  // A leftover request in here would make the ROM jump instead of booting.
  rp::watchdog.scratch4().write_word(0);
}

}  // namespace

// The core's own reset request would leave the other core and the peripherals running.
void reset() {
  console.flush();
  choose_what_resets();
  rp::watchdog.ctrl().write(Ctrl::Trigger{1});
  for (;;) wait_for_interrupt();
}

void enter_bootloader() {
  console.flush();
  restart_in_bootloader();
}

Error start_watchdog(uint32_t timeout_ms) {
  if (timeout_ms == 0 || timeout_ms > Load::Load::mask / counts_per_ms) return Error::invalid_setting;
  watchdog_counts = timeout_ms * counts_per_ms;
  choose_what_resets();
  feed_watchdog();
  set_alias(rp::watchdog.ctrl()).write(Ctrl::Enable{1});
  return Error::none;
}

void feed_watchdog() { rp::watchdog.load().write_word(watchdog_counts); }

// Samples of the ring oscillator are biased, and alike when close together. So each byte is stirred from 64.
void fill_random(Buffer buffer) {
  static uint32_t pool = 0;
  for (size_t index = 0; index != buffer.size; ++index) {
    for (int sample = 0; sample < 64; ++sample) {
      pool = (pool ^ pool >> 15 ^ rp::rosc.randombit().read()) * 0x9E3779B1 + 1;
    }
    buffer.data[index] = static_cast<uint8_t>(pool >> 24);
  }
}

}  // namespace vole
