// A pin can interrupt at one kind of edge only. So a watched pin waits for the edge that leaves its level,
// and each such edge turns that round.
#include <registers/glb.h>
#include <registers/interrupts.h>

#include "drivers/pin.h"

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::Glb;
using ::bl602::glb;

uint32_t watched = 0;
uint32_t known_high = 0;

// No register has aliases that set or clear. Needs the lock.
template <typename Register>
void replace_bits(Register target, uint32_t shift, uint32_t mask, uint32_t value) {
  target.write_word((target.read() & ~(mask << shift)) | value << shift);
}

void set_up_pin(uint8_t pin, Function function, Pull pull, bool output) {
  using namespace GpioCfgctl0;
  const uint32_t settings = RegGpio0Ie{!output && function != Function::analog}.bits() |
                            RegGpio0Smt{1}.bits() | RegGpio0Drv{1}.bits() |
                            RegGpio0Pu{pull == Pull::up}.bits() | RegGpio0Pd{pull == Pull::down}.bits() |
                            RegGpio0FuncSel{static_cast<uint32_t>(function)}.bits();
  const Lock lock;
  replace_bits(glb.gpio_cfgctl34(), pin, 1, output);
  replace_bits(glb.gpio_cfgctl0().at(pin / 2), pin % 2 * 16, 0xFFFF, settings);
}

// Returns whether the pin is still at that level. If it is not, the edge may have come too early to count.
bool await_leaving(uint8_t pin, bool high) {
  // These are the asynchronous modes. The others sample at 32 kHz, and would miss a short pulse.
  constexpr uint32_t falling_edge = 4;
  constexpr uint32_t rising_edge = 5;
  known_high = (known_high & ~(1U << pin)) | uint32_t{high} << pin;
  replace_bits(glb.gpio_int_mode_set1().at(pin / 10), pin % 10 * 3, 7, high ? falling_edge : rising_edge);
  replace_bits(glb.gpio_int_clr1(), pin, 1, 1);
  replace_bits(glb.gpio_int_clr1(), pin, 1, 0);
  return chip::get_pin(pin) == high;
}

// Reports the edge that has come, and any that come while the pin is turned round.
void report_edges(uint8_t pin) {
  for (bool first = true, settled = false; !settled; first = false) {
    bool rose = false;
    {
      const Lock lock;
      // A more urgent handler may have ended the watch, or begun another.
      if (((first ? glb.gpio_int_stat1().read() & watched : watched) >> pin & 1) == 0) return;
      rose = (known_high >> pin & 1) == 0;
      settled = await_leaving(pin, rose);
    }
    on_pin_edge(pin, rose ? Edge::rising : Edge::falling);
  }
}

void on_interrupt() {
  for (uint32_t come = glb.gpio_int_stat1().read(), pin = 0; come != 0; come >>= 1, ++pin) {
    if (come % 2 != 0) report_edges(static_cast<uint8_t>(pin));
  }
}

}  // namespace

void bl602::connect_pin(uint8_t pin, Function function, Pull pull) {
  if (pin < chip::pin_count) set_up_pin(pin, function, pull, false);
}

void chip::configure_pin(uint8_t pin, PinMode mode) {
  const Pull pull = mode == PinMode::input_pull_up     ? Pull::up
                    : mode == PinMode::input_pull_down ? Pull::down
                                                       : Pull::none;
  set_up_pin(pin, mode == PinMode::analog ? Function::analog : Function::gpio, pull, mode == PinMode::output);
}

void chip::set_pin(uint8_t pin, bool high) {
  const Lock lock;
  replace_bits(glb.gpio_cfgctl32(), pin, 1, high);
}

// An output has its input turned off.
bool chip::get_pin(uint8_t pin) {
  const bool output = (glb.gpio_cfgctl34().read() >> pin & 1) != 0;
  return ((output ? glb.gpio_cfgctl32().read() : glb.gpio_cfgctl30().read()) >> pin & 1) != 0;
}

void chip::watch_pin(uint8_t pin, Edge before, Edge edges) {
  vole_claim_interrupt(::bl602::irq::gpio, on_interrupt);
  if (edges == Edge::none) {
    watched &= ~(1U << pin);
    replace_bits(glb.gpio_int_mask1(), pin, 1, 1);
    await_leaving(pin, false);  // This forgets an edge that is pending.
  } else if (before == Edge::none) {
    watched |= 1U << pin;
    replace_bits(glb.gpio_int_mask1(), pin, 1, 0);
    while (!await_leaving(pin, get_pin(pin))) {
    }
    vole_enable_interrupt(::bl602::irq::gpio);
  }
}

}  // namespace vole
