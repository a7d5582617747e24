#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sim/options.h"

namespace vole::sim {

enum class Pull : uint8_t { none, down, up };

// The wires between the chip and the world. The chip's output wins over a drive from outside, and either
// wins over a pull. A pin that floats is low.
class Pins {
 public:
  using Listener = std::function<void(unsigned pin, bool high)>;

  explicit Pins(unsigned count) : pins_(count) {}

  unsigned count() const { return pins_.size(); }
  bool level(unsigned pin) const { return pin < count() && pins_[pin].high; }
  double volts(unsigned pin) const {
    const Pin& state = pins_[pin];
    if (state.output) return *state.output ? supply_volts : 0;
    return state.outside.value_or(state.pull == Pull::up ? supply_volts : 0);
  }
  bool held_low_outside(unsigned pin) const {
    return pin < count() && pins_[pin].outside.value_or(supply_volts) < threshold;
  }

  void set_from_chip(unsigned pin, std::optional<bool> output, Pull pull) {
    pins_[pin].output = output;
    pins_[pin].pull = pull;
    settle(pin);
  }
  void set_from_outside(unsigned pin, std::optional<double> volts) {
    pins_[pin].outside = volts;
    settle(pin);
    for (const auto& listener : outside_listeners_) listener();
  }
  void on_change(Listener listener) { listeners_.push_back(std::move(listener)); }
  // For a bus that waits for its lines to be let go.
  void on_outside_change(std::function<void()> listener) {
    outside_listeners_.push_back(std::move(listener));
  }

 private:
  static constexpr double threshold = supply_volts / 2;
  struct Pin {
    std::optional<bool> output;
    std::optional<double> outside;
    Pull pull = Pull::none;
    bool high = false;
  };

  void settle(unsigned pin) {
    const bool high = volts(pin) >= threshold;
    if (high == pins_[pin].high) return;
    pins_[pin].high = high;
    for (const Listener& listener : listeners_) listener(pin, high);
  }

  std::vector<Pin> pins_;
  std::vector<Listener> listeners_;
  std::vector<std::function<void()>> outside_listeners_;
};

}  // namespace vole::sim
