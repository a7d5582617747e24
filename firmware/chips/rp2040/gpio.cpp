// The pins of bank 0.
#include <registers/interrupts.h>
#include <registers/io_bank0.h>
#include <registers/pads_bank0.h>
#include <registers/sio.h>

#include "drivers/pin.h"

namespace vole {
namespace {

using namespace rp2040;
namespace Pad = rp::PadsBank0::Gpio0;
using rp::io_bank0;

// Each pin has four bits in the interrupt registers, of which the upper two are the edges.
constexpr uint32_t pins_per_register = 8;
constexpr uint32_t registers_per_core = 12;
constexpr uint32_t edge_shift(uint32_t pin) { return pin % pins_per_register * 4 + 2; }
constexpr uint32_t edge_bits(uint32_t pin, Edge edges) {
  return static_cast<uint32_t>(edges) << edge_shift(pin);
}

// A program's own handler may share the interrupt, so the bits of its pins are left alone.
uint32_t watched[4];

void on_interrupt() {
  for (uint32_t group = 0; group < 4; ++group) {
    uint32_t come =
        io_bank0.proc0_ints0().at(this_core() * registers_per_core + group).read() & watched[group];
    if (come == 0) continue;
    io_bank0.intr0().at(group).write_word(come);
    for (uint32_t pin = group * pins_per_register; come != 0; ++pin, come >>= 4) {
      const auto edges = static_cast<Edge>(come >> edge_shift(0) & 3);
      if (edges != Edge::none) on_pin_edge(static_cast<uint8_t>(pin), edges);
    }
  }
}

}  // namespace

void rp2040::connect_pin(uint8_t pin, Function function, Pull pull) {
  if (pin >= chip::pin_count) return;
  // A voltage between the levels makes a digital input draw current.
  rp::pads_bank0.gpio0().at(pin).modify(Pad::Ie{function != Function::none}, Pad::Od{0},
                                        Pad::Pde{pull == Pull::down}, Pad::Pue{pull == Pull::up});
  io_bank0.gpio0_ctrl().at(pin, 8).write(rp::IoBank0::Gpio0Ctrl::Funcsel{static_cast<uint32_t>(function)});
}

void chip::configure_pin(uint8_t pin, PinMode mode) {
  rp::sio.gpio_oe_set().at(mode == PinMode::output ? 0 : 1).write_word(1U << pin);
  const Pull pull = mode == PinMode::input_pull_up     ? Pull::up
                    : mode == PinMode::input_pull_down ? Pull::down
                                                       : Pull::none;
  connect_pin(pin, mode == PinMode::analog ? Function::none : Function::sio, pull);
}

[[gnu::always_inline]] void chip::set_pin(uint8_t pin, bool high) {
  rp::sio.gpio_out_set().at(high ? 0 : 1).write_word(1U << pin);
}

[[gnu::always_inline]] bool chip::get_pin(uint8_t pin) { return (rp::sio.gpio_in().read() >> pin & 1) != 0; }

// The core that asked last gets the interrupt.
void chip::watch_pin(uint8_t pin, Edge before, Edge edges) {
  vole_claim_interrupt(rp::irq::io_irq_bank0, on_interrupt);
  const uint32_t group = pin / pins_per_register;
  const uint32_t old_bits = edge_bits(pin, before);
  const uint32_t new_bits = edge_bits(pin, edges);
  const auto enabled = io_bank0.proc0_inte0().at(group);
  clear_alias(enabled).write_word(old_bits);
  if (two_cores()) clear_alias(enabled.at(registers_per_core)).write_word(old_bits);
  // Edges are recorded even while nobody watches.
  io_bank0.intr0().at(group).write_word(new_bits & ~old_bits);
  watched[group] = (watched[group] & ~old_bits) | new_bits;
  set_alias(enabled.at(this_core() * registers_per_core)).write_word(new_bits);
  vole_enable_interrupt(rp::irq::io_irq_bank0);
}

}  // namespace vole

// For the modes of machine.Pin that only this chip has.
extern "C" void vole_pin_connect(uint8_t pin, vole::rp2040::Function function) {
  using namespace vole::rp2040;
  connect_pin(pin, function, function == Function::i2c ? Pull::up : Pull::none);
}
