// The two GPIO ports with their SENSE and LATCH logic, and GPIOTE.

#include <bit>

#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

class Gpiote final : public Peripheral {
 public:
  explicit Gpiote(Chip& chip)
      : Peripheral(chip, 6, {{0, 0x1c}, {set_task, 0x4c}, {clear_task, 0x7c}, {config, 0x52c}}) {
    chip.pins.on_change([this](unsigned pin, bool high) {
      for (unsigned i = 0; i < channel_count; ++i)
        if (mode(i) == event_mode && pin_of(i) == pin && bit(polarity(i), high ? 0 : 1))
          signal(0x100 + (4 * i));
    });
  }

  void signal_port() { signal(0x17c); }

 private:
  static constexpr unsigned channel_count = 8, event_mode = 1, task_mode = 3;
  static constexpr uint32_t set_task = 0x30, clear_task = 0x60, config = 0x510;

  unsigned mode(unsigned channel) const { return bits(at(config + (4 * channel)), 1, 0); }
  unsigned pin_of(unsigned channel) const { return bits(at(config + (4 * channel)), 13, 8); }
  unsigned polarity(unsigned channel) const { return bits(at(config + (4 * channel)), 17, 16); }

  void drive(unsigned channel, std::optional<bool> level) {
    if (mode(channel) != task_mode || pin_of(channel) >= gpio_count) return;
    levels_[channel] = level.value_or(false);
    chip_.take_pin(pin_of(channel), level);
  }

  void run_task(uint32_t task) override {
    const unsigned channel = (task % set_task) / 4;
    const std::array by_polarity{levels_[channel], true, false, !levels_[channel]};
    drive(channel, task < set_task ? by_polarity[polarity(channel)] : task < clear_task);
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    const unsigned channel = (offset - config) / 4;
    if (bits(value ^ at(offset), 13, 0) != 0) drive(channel, std::nullopt);
    store(offset, value);
    drive(channel, bit(value, 20));
  }

  std::array<bool, channel_count> levels_{};
};

class Gpio final : public Device {
 public:
  Gpio(Chip& chip, Gpiote& gpiote)
      : Device(chip, 0x50000000, 0xb00,
               {{out, detect_mode},
                {pin_cnf, 0x77c},
                {port_stride + out, port_stride + detect_mode},
                {port_stride + pin_cnf, 0xa3c}}),
        gpiote_(gpiote) {
    chip.pins.on_change([this](unsigned pin, bool /*high*/) { sense(pin); });
    chip.take_pin = [this](unsigned pin, std::optional<bool> level) {
      taken_[pin] = level;
      drive(pin);
    };
  }

  uint32_t read(uint32_t offset) override {
    const uint32_t port = port_of(offset);
    const uint32_t name = offset - port;
    if (name == outset || name == outclr) return at(port + out);
    return at(name == dirset || name == dirclr ? port + dir : offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    const uint32_t port = port_of(offset);
    const uint32_t name = offset - port;
    const unsigned first_pin = port == 0 ? 0 : 32;
    if (name >= pin_cnf) {
      store(offset, value);
      set_bit(at(port + dir), (name - pin_cnf) / 4, bit(value, 0));
      drive(first_pin + ((name - pin_cnf) / 4));
    } else if (name == latch) {
      // A pin that still meets its condition stays latched, and whatever stays gives DETECT a new edge.
      at(offset) = (at(offset) & ~value) | sensing_[first_pin / 32];
      if (bit(at(port + detect_mode), 0)) detecting_ = false;
      update_detect();
    } else if (name == detect_mode) {
      store(offset, value);
      update_detect();
    } else if (name != in) {
      const uint32_t first = name < in ? out : dir;
      uint32_t& target = at(port + first);
      const std::array results{value, target | value, target & ~value};
      const uint32_t result = results[(name - first) / 4] & (port == 0 ? ~0U : 0xffff);
      for (uint32_t changed = std::exchange(target, result) ^ result; changed != 0; changed &= changed - 1)
        drive(first_pin + std::countr_zero(changed));
    }
  }

 private:
  static constexpr uint32_t out = 0x504, outset = 0x508, outclr = 0x50c, in = 0x510, dir = 0x514,
                            dirset = 0x518;
  static constexpr uint32_t dirclr = 0x51c, latch = 0x520, detect_mode = 0x524, pin_cnf = 0x700,
                            port_stride = 0x300;

  static uint32_t port_of(uint32_t offset) { return offset >= port_stride + out ? port_stride : 0; }
  uint32_t& port_register(unsigned pin, uint32_t name) { return at((port_stride * (pin / 32)) + name); }
  uint32_t& configuration(unsigned pin) { return port_register(pin, pin_cnf + (4 * (pin % 32))); }

  void drive(unsigned pin) {
    uint32_t& setting = configuration(pin);
    set_bit(setting, 0, bit(port_register(pin, dir), pin % 32));
    std::optional<bool> level = taken_[pin];
    if (!level && bit(setting, 0)) level = bit(port_register(pin, out), pin % 32);
    // The upper four drive modes leave one of the levels disconnected.
    if (bit(setting, 10) && level == bit(setting, 9)) level.reset();
    const std::array pulls{Pull::none, Pull::down, Pull::none, Pull::up};
    machine_.pins.set_from_chip(pin, level, pulls[bits(setting, 3, 2)]);
    sense(pin);
  }

  void sense(unsigned pin) {
    const uint32_t setting = configuration(pin);
    const bool connected = !bit(setting, 1);
    const bool high = connected && machine_.pins.level(pin);
    set_bit(port_register(pin, in), pin % 32, high);
    set_bit(sensing_[pin / 32], pin % 32, connected && bit(setting, 17) && high != bit(setting, 16));
    port_register(pin, latch) |= sensing_[pin / 32];
    update_detect();
  }

  // The PORT event is the rising edge of DETECT, which both ports share.
  void update_detect() {
    bool detecting = false;
    for (const unsigned pin : {0, 32})
      detecting |=
          (bit(port_register(pin, detect_mode), 0) ? port_register(pin, latch) : sensing_[pin / 32]) != 0;
    if (!std::exchange(detecting_, detecting) && detecting) gpiote_.signal_port();
  }

  void on_reset() override {
    taken_ = {};
    sensing_ = {};
    for (unsigned pin = 0; pin < gpio_count; ++pin) drive(pin);
  }

  Gpiote& gpiote_;
  std::array<std::optional<bool>, gpio_count> taken_;
  std::array<uint32_t, 2> sensing_{};
  bool detecting_ = false;
};

}  // namespace

void add_gpio(Chip& chip) { chip.add<Gpio>(chip, chip.add<Gpiote>(chip)); }

}  // namespace vole::sim::nrf52840
