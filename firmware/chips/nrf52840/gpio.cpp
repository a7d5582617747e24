// Edges come from SENSE and LATCH, through the PORT event. Unlike GPIOTE's eight channels, which stay free
// for programs, that serves every pin and needs no fast clock. A watched pin always senses the level that it
// is not at.
#include <registers/gpio.h>
#include <registers/gpiote.h>
#include <registers/interrupts.h>

#include "drivers/pin.h"

namespace vole {
namespace {

using namespace nrf52840;
using namespace nrf::Gpio;

[[gnu::always_inline]] inline Block port_of(uint8_t pin) { return pin < 32 ? nrf::p0 : nrf::p1; }
[[gnu::always_inline]] inline uint32_t bit_of(uint8_t pin) { return 1U << pin % 32; }
auto settings_of(uint8_t pin) { return port_of(pin).pin_cnf(pin % 32); }

void sense_leaving(uint8_t pin, bool high) {
  settings_of(pin).modify(high ? PinCnf::Sense::low : PinCnf::Sense::high);
}

// The latch stays set if the pin is at the level that it senses now. Erratum 173: read it back.
void clear_latch(uint8_t pin) {
  port_of(pin).latch().write_word(bit_of(pin));
  port_of(pin).latch().read();
}

Edge take_edge(uint8_t pin) {
  const Lock lock;
  // A more urgent handler may have ended the watch, or begun another.
  if ((port_of(pin).latch().read() & bit_of(pin)) == 0) return Edge::none;
  const bool sensing = !settings_of(pin).is(PinCnf::Sense::disabled);
  const bool rose = settings_of(pin).is(PinCnf::Sense::high);
  if (sensing) sense_leaving(pin, rose);
  clear_latch(pin);
  if (!sensing) return Edge::none;
  return rose ? Edge::rising : Edge::falling;
}

// Both ports feed one signal, whose rise is the event. So it must have been low before the handler ends.
void on_interrupt() {
  if (!take_event(nrf::gpiote.events_port())) return;
  for (;;) {
    uint64_t latched = nrf::p0.latch().read();
    latched |= uint64_t{nrf::p1.latch().read()} << 32;
    if (latched == 0) return;
    for (; latched != 0; latched &= latched - 1) {
      const auto pin = static_cast<uint8_t>(__builtin_ctzll(latched));
      if (const Edge edge = take_edge(pin); edge != Edge::none) on_pin_edge(pin, edge);
    }
  }
}

}  // namespace

void nrf52840::make_open_drain(uint8_t pin) {
  settings_of(pin).write(PinCnf::Input::connect, PinCnf::Pull::pullup, PinCnf::Drive::s0d1);
}

void chip::configure_pin(uint8_t pin, PinMode mode) {
  const auto pull = mode == PinMode::input_pull_up     ? PinCnf::Pull::pullup
                    : mode == PinMode::input_pull_down ? PinCnf::Pull::pulldown
                                                       : PinCnf::Pull::disabled;
  const Lock lock;  // The handler changes SENSE.
  settings_of(pin).modify(PinCnf::Dir{mode == PinMode::output}, PinCnf::Input{mode == PinMode::analog}, pull,
                          PinCnf::Drive::s0s1);
}

[[gnu::always_inline]] void chip::set_pin(uint8_t pin, bool high) {
  port_of(pin).outset().at(high ? 0 : 1).write_word(bit_of(pin));
}

[[gnu::always_inline]] bool chip::get_pin(uint8_t pin) {
  return (port_of(pin).in().read() & bit_of(pin)) != 0;
}

void chip::watch_pin(uint8_t pin, Edge before, Edge edges) {
  vole_claim_interrupt(nrf::irq::gpiote, on_interrupt);
  if (edges == Edge::none) {
    settings_of(pin).modify(PinCnf::Sense::disabled);
    clear_latch(pin);
  } else if (before == Edge::none) {
    port_of(pin).detectmode().write(Detectmode::Detectmode::ldetect);
    nrf::gpiote.intenset().write(nrf::Gpiote::Intenset::Port{1});
    vole_enable_interrupt(nrf::irq::gpiote);
    sense_leaving(pin, get_pin(pin));
  }
}

}  // namespace vole
