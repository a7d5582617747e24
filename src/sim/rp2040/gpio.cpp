// The pads, the function multiplexer and the pins' interrupts (2.19).

#include <bit>

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

constexpr unsigned bank_interrupt = 13;

// Passes the signal, inverts it, or forces it low or high.
bool overridden(bool signal, uint32_t setting) {
  return bit(setting, 1) ? bit(setting, 0) : signal != bit(setting, 0);
}

class Pads final : public Device {
 public:
  explicit Pads(Chip& chip) : Device(chip, 0x4001c000, 0x1000, {{0, 0x80}}) {}

  uint32_t setting(unsigned pin) const { return at(4 + (4 * pin)); }
  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    changed();
  }

  std::function<void()> changed;

 private:
  void on_reset() override { changed(); }
};

class IoBank final : public Device, public PinMux {
 public:
  IoBank(Chip& chip, Pads& pads) : Device(chip, 0x40014000, 0x1000, {{0, 0x15c}}), chip_(chip), pads_(pads) {
    pads.changed = [this] { update(all_pins); };
    chip.pins.on_change([this](unsigned pin, bool /*high*/) {
      sense(pin);
      update_interrupts();
    });
  }

  uint32_t inputs() const override { return inputs_; }

  uint32_t pins_with(Function function, uint32_t candidates) const override {
    uint32_t found = 0;
    for (candidates &= all_pins; candidates != 0; candidates &= candidates - 1) {
      const unsigned pin = std::countr_zero(candidates);
      found |= flag(function_of(pin) == static_cast<unsigned>(function), pin);
    }
    return found;
  }

  void set_outputs(Function function, uint32_t levels, uint32_t enables) override {
    Source& source = sources_[static_cast<unsigned>(function)];
    const uint32_t changed = (source.levels ^ levels) | (source.enables ^ enables);
    source = {.levels = levels, .enables = enables};
    if (changed != 0) update(changed & all_pins);
  }

  uint32_t read(uint32_t offset) override {
    if (offset >= intr || offset % 8 != 0) return at(offset);
    const unsigned pin = offset / 8;  // STATUS
    const bool input = pad_input(pin);
    return flag(bit(source_of(pin).levels, pin), 8) | flag(output_level(pin), 9) |
           flag(bit(source_of(pin).enables, pin), 12) | flag(output_enabled(pin), 13) | flag(input, 17) |
           flag(bit(inputs_, pin), 19) | flag(input, 24) | flag(overridden(input, control(pin) >> 28), 26);
  }

  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    update(offset < intr ? 1U << (offset / 8) : 0);
    if (offset < intr) chip_.pin_function_changed();
  }

 private:
  static constexpr uint32_t all_pins = low_mask(gpio_count);
  static constexpr uint32_t intr = 0xf0, proc0_inte = 0x100, core_stride = 0x30, forced = 0x10, status = 0x20;
  struct Source {
    uint32_t levels = 0;
    uint32_t enables = 0;
  };

  uint32_t control(unsigned pin) const { return at(4 + (8 * pin)); }
  unsigned function_of(unsigned pin) const { return bits(control(pin), 4, 0); }
  const Source& source_of(unsigned pin) const { return sources_[function_of(pin)]; }
  bool output_level(unsigned pin) const {
    return overridden(bit(source_of(pin).levels, pin), control(pin) >> 8);
  }
  bool output_enabled(unsigned pin) const {
    return overridden(bit(source_of(pin).enables, pin), control(pin) >> 12);
  }
  bool pad_input(unsigned pin) const { return bit(pads_.setting(pin), 6) && chip_.pins.level(pin); }

  void update(uint32_t pins) {
    for (; pins != 0; pins &= pins - 1) {
      const unsigned pin = std::countr_zero(pins);
      const uint32_t pad = pads_.setting(pin);
      Pull pull = bit(pad, 3) ? Pull::up : Pull::none;
      // Both pulls together keep the last level.
      if (bit(pad, 2) && (pull == Pull::none || !chip_.pins.level(pin))) pull = Pull::down;
      const bool drives = output_enabled(pin) && !bit(pad, 7);
      chip_.pins.set_from_chip(pin, drives ? std::optional(output_level(pin)) : std::nullopt, pull);
      sense(pin);
    }
    update_interrupts();
  }

  // Each pin has four bits in INTR: low, high, fell and rose. The last two stay until they are cleared.
  void sense(unsigned pin) {
    set_bit(inputs_, pin, overridden(pad_input(pin), control(pin) >> 16));
    const bool high = overridden(pad_input(pin), control(pin) >> 28);
    uint32_t& events = at(intr + (4 * (pin / 8)));
    const unsigned shift = 4 * (pin % 8);
    if (bit(events, shift + (high ? 0 : 1)) && !chip_.in_reset(Block::io_bank0))
      events |= (high ? 8U : 4U) << shift;
    events = merge_bits(events, (high ? 2U : 1U) << shift, 3U << shift);
  }

  void update_interrupts() {
    for (unsigned core = 0; core < 2; ++core) {
      uint32_t any = 0;
      for (uint32_t word = 0; word < 16; word += 4) {
        const uint32_t enables = proc0_inte + (core * core_stride) + word;
        any |= at(enables + status) = (at(intr + word) & at(enables)) | at(enables + forced);
      }
      chip_.core(core).set_interrupt_line(bank_interrupt, any != 0);
    }
  }

  void on_reset() override { update(all_pins); }

  Chip& chip_;
  const Pads& pads_;
  std::array<Source, 32> sources_{};
  uint32_t inputs_ = 0;
};

}  // namespace

void add_gpio(Chip& chip) {
  auto& pads = chip.add<Pads>(chip);
  auto& bank = chip.add<IoBank>(chip, pads);
  chip.attach(Block::pads_bank0, pads);
  chip.attach(Block::io_bank0, bank);
  chip.mux = &bank;
}

}  // namespace vole::sim::rp2040
