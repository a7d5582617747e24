// The pins of bank 0, for package machine.
#include <registers/io_bank0.h>
#include <registers/pads_bank0.h>
#include <registers/sio.h>

namespace {

constexpr uint8_t pin_count = 30;

// As machine.PinMode counts.
enum class Mode : uint8_t { output, input, input_pull_down, input_pull_up };

}  // namespace

extern "C" {

void vole_pin_configure(uint8_t pin, Mode mode) {
  if (pin >= pin_count) return;
  namespace Pad = rp::PadsBank0::Gpio0;
  rp::pads_bank0.gpio0().at(pin).modify(Pad::Ie{1}, Pad::Od{0}, Pad::Pde{mode == Mode::input_pull_down},
                                        Pad::Pue{mode == Mode::input_pull_up});
  if (mode == Mode::output) {
    rp::sio.gpio_oe_set().write_word(1U << pin);
  } else {
    rp::sio.gpio_oe_clr().write_word(1U << pin);
  }
  rp::io_bank0.gpio0_ctrl().at(pin, 8).write(rp::IoBank0::Gpio0Ctrl::Funcsel::sio_0);
}

[[gnu::always_inline]] void vole_pin_set(uint8_t pin, bool high) {
  if (pin < pin_count) rp::sio.gpio_out_set().at(high ? 0 : 1).write_word(1U << pin);
}

[[gnu::always_inline]] bool vole_pin_get(uint8_t pin) {
  return pin < pin_count && (rp::sio.gpio_in().read() >> pin & 1);
}
}
