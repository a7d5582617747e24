#pragma once

#include "drivers/pin.h"

namespace vole {

// A counter, and the channels that compare with it. Each chip provides the functions. Any context.
struct Pwm {
  uint8_t index;  // below chip::pwm_count

  // Starts the counter, or changes its period. Zero picks one that suits LEDs. top() may change, and the
  // channels keep their values.
  [[nodiscard]] Error set_period(uint64_t nanoseconds) const;
  [[nodiscard]] uint64_t period() const;
  // The value that keeps a channel high all the time.
  [[nodiscard]] uint32_t top() const;

  // Connects a pin and returns its channel, or -1 if this counter cannot drive it.
  [[nodiscard]] int attach(Pin pin) const;
  // The channel is high for value / top() of each period.
  void set(uint8_t channel, uint32_t value) const;
  [[nodiscard]] uint32_t get(uint8_t channel) const;
  void set_inverting(uint8_t channel, bool inverting) const;
  void enable(bool running) const;
};

// vole::pwm<0>. A counter that the chip lacks does not compile.
template <uint8_t index>
  requires(index < chip::pwm_count)
inline constexpr Pwm pwm{index};

}  // namespace vole
