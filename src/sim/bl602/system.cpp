// GLB, which has the clocks, the resets and the pins; the power domains that hold the oscillators' switches;
// the cache's controller; and the flash controller.

#include <bit>

#include "sim/bl602/chip.h"

namespace vole::sim::bl602 {
namespace {

constexpr uint64_t megahertz = 1'000'000;

// Registers that only the clock tree reads.
class ClockSwitches : public PresetDevice {
 public:
  using PresetDevice::PresetDevice;
  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    chip_.global->update_clocks();
  }
};

// HBN and AON, which stay powered.
class AlwaysOn final : public ClockSwitches {
 public:
  static constexpr uint32_t hbn_glb = 0x30;

  explicit AlwaysOn(Chip& chip)
      : ClockSwitches(
            chip, 0x4000f000, 0x900,
            {{0x14, 0x1c}, {0x2c, 0x34}, {scratch, 0x10c}, {0x200, 0x204}, {0x800, 0x808}, {rf_top, tsen}},
            {{hbn_glb, 0xaa0a0020}, {0x200, 3}, {rf_top, 0x02050137}}),
        settling_(scheduler_, [this] { chip_.global->update_clocks(); }) {}

  bool crystal_runs() const { return bits(at(rf_top), 5, 4) == 3 && !settling_.armed(); }

  uint32_t read(uint32_t offset) override {
    return offset == tsen ? merge_bits(at(offset), flag(crystal_runs(), 28), 1 << 28) : at(offset);
  }
  void write(uint32_t offset, uint32_t value) override {
    if (offset == rf_top && bit(value & ~at(rf_top), 5)) settling_.fire_in(500 * microsecond);
    if (offset - scratch < 0x10) set_reset_value(offset, value);  // These outlast a reset.
    ClockSwitches::write(offset, value);
  }

 private:
  static constexpr uint32_t scratch = 0x100, rf_top = 0x880, tsen = 0x888;
  Timer settling_;
};

class Glb final : public PresetDevice, public Global {
 public:
  Glb(Chip& chip, const Device& power, const AlwaysOn& always_on)
      : PresetDevice(chip, 0x40000000, 0x1000,
                     {{clk_cfg0, 0x2c},
                      {seam_misc, parm},
                      {cpu_clk_cfg, cpu_clk_cfg},
                      {0xa4, 0xa8},
                      {uart_signals, uart_signals},
                      {pin_config, 0x138},
                      {inputs, int_mode + 8},
                      {0xffc, 0xffc}},
                     {{clk_cfg0, 0x6000000f},
                      {clk_cfg2, 0xff002b17},
                      {clk_cfg3, 0x01ff0103},
                      {0x20, 0xff},
                      {gates, 0xffffff},
                      {seam_misc, 3},
                      {cpu_clk_cfg, 0x80010},
                      {0xa4, 0x102},
                      {uart_signals, 0x76543210},
                      {int_mask, ~0U}}),
        power_(power),
        always_on_(always_on) {
    // JTAG has four of the pins at reset; here all start as inputs.
    for (uint32_t offset = pin_config; offset <= 0x138; offset += 4) set_reset_value(offset, 0x0b030b03);
    chip.pins.on_change([this](unsigned /*pin*/, bool /*high*/) { sense(); });
  }

  uint32_t pins_with(Function function) const override {
    uint32_t found = 0;
    for (unsigned pin = 0; pin < gpio_count; ++pin) found |= flag(function_of(pin) == function, pin);
    return found;
  }

  bool routes_uart_signal(unsigned signal) const override {
    for (uint32_t pins = pins_with(Function::uart); pins != 0; pins &= pins - 1) {
      const unsigned pin = std::countr_zero(pins);
      const unsigned selector = (pin + (bit(at(parm), 24 + (pin / 8)) ? 4 : 0)) % 8;
      if (bits(at(uart_signals), (4 * selector) + 3, 4 * selector) == signal) return true;
    }
    return false;
  }

  bool spi_is_master() const override { return bit(at(parm), 12); }
  uint32_t miso_pins() const override {
    return pins_with(Function::spi) & (bit(at(parm), 13) ? 0x222222 : 0x111111);
  }

  void set_pwm_output(unsigned channel, bool high) override {
    set_bit(pwm_outputs_, channel, high);
    for (unsigned pin = channel; pin < gpio_count; pin += 5) drive(pin);
  }

  void attach(Block block, Device& device, const uint64_t* clock) override {
    const auto index = static_cast<unsigned>(block);
    blocks_[index] = &device;
    device.obstacle = [this, index, clock]() -> const char* {
      if (bit(at(resets), index)) return "glb.swrst_cfg1 holds its block in reset";
      if (!bit(at(gates), index)) return "glb.cgen_cfg1 has its clock off";
      return clock != nullptr && *clock == 0 ? "its clock is off, or comes from a PLL that is" : nullptr;
    };
  }

  void update_clocks() override {
    Clocks& c = chip_.clocks;
    const uint32_t choices = always_on_.at(AlwaysOn::hbn_glb);
    c.crystal = always_on_.crystal_runs() ? 40 * megahertz : 0;
    c.xclk = bit(choices, 0) ? c.crystal : 32 * megahertz;
    const uint64_t root = bit(choices, 1) ? pll_output(bits(at(clk_cfg0), 5, 4)) : c.xclk;
    c.fclk = root / (bits(at(clk_cfg0), 15, 8) + 1);
    c.bclk = c.fclk / (bits(at(clk_cfg0), 23, 16) + 1);
    if (c.fclk == 0)
      throw Violation("the core's clock stops: the source that HBN_GLB selects is not running");
    // The manual's limit is 80 MHz, but the vendor's SDK runs the bus at 96.
    if (c.bclk > 96 * megahertz)
      throw Violation("the bus clock is set to " + std::to_string(c.bclk / megahertz) +
                      " MHz: raise bclk_div in glb.clk_cfg0 first");
    c.uart = bit(at(clk_cfg2), 4)
                 ? (bit(choices, 2) ? pll_output(2) : c.fclk) / (bits(at(clk_cfg2), 2, 0) + 1)
                 : 0;
    c.spi = bit(at(clk_cfg3), 8) ? c.bclk / (bits(at(clk_cfg3), 4, 0) + 1) : 0;
    c.i2c = bit(at(clk_cfg3), 24) ? c.bclk / (bits(at(clk_cfg3), 23, 16) + 1) : 0;
    const uint64_t timer_source = bit(at(cpu_clk_cfg), 19) ? slow_hertz : c.bclk;
    chip_.hart.set_frequency(c.fclk);
    chip_.hart.set_timer_clock(
        {.hertz = bit(at(cpu_clk_cfg), 18) ? timer_source : 0, .divisor = bits(at(cpu_clk_cfg), 16, 0) + 1});
    chip_.clock_changed();
  }

  // Two registers show choices that are made in HBN.
  uint32_t read(uint32_t offset) override {
    const uint32_t choices = always_on_.at(AlwaysOn::hbn_glb);
    if (offset == clk_cfg0) return merge_bits(at(offset), choices << 6, 0xc0);
    return offset == clk_cfg2 ? merge_bits(at(offset), choices << 5, 0x80) : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    const uint32_t changed = at(offset) ^ value;
    store(offset, value);
    if (offset == resets) {
      for (unsigned i = 0; i < blocks_.size(); ++i)
        if (bit(changed, i) && blocks_[i] != nullptr) blocks_[i]->reset();
    } else if (offset == system_reset) {
      if (bits(changed & value, 2, 0) != 0) chip_.request_reset();
    } else if (offset == seam_misc) {
      chip_.forget_pages();
    } else if (offset == outputs || offset == output_enables) {
      for (uint32_t pins = changed & low_mask(gpio_count); pins != 0; pins &= pins - 1)
        drive(std::countr_zero(pins));
    } else if (offset >= parm && offset != cpu_clk_cfg) {
      update_pins();
      chip_.routing_changed();
    } else {
      update_clocks();
    }
  }

 private:
  static constexpr uint32_t clk_cfg0 = 0, clk_cfg2 = 8, clk_cfg3 = 0xc, resets = 0x14, system_reset = 0x18,
                            gates = 0x24;
  static constexpr uint32_t seam_misc = 0x7c, parm = 0x80, cpu_clk_cfg = 0x90, uart_signals = 0xc0,
                            pin_config = 0x100;
  static constexpr uint32_t inputs = 0x180, outputs = 0x188, output_enables = 0x190;
  static constexpr uint32_t int_mask = 0x1a0, int_status = 0x1a8, int_clear = 0x1b0, int_mode = 0x1c0;
  static constexpr unsigned gpio_interrupt = 60;

  // The PLL is taken to be tuned to its crystal, whatever its dividers say.
  uint64_t pll_output(unsigned choice) const {
    static constexpr std::array<std::pair<uint64_t, unsigned>, 4> taps{
        {{48, 7}, {120, 4}, {160, 3}, {192, 2}}};
    const bool powered = bit(power_.at(0x400), 10) && bit(at(clk_cfg0), 0);
    return powered && bit(power_.at(0x41c), taps[choice].second) ? taps[choice].first * megahertz : 0;
  }

  uint32_t configuration(unsigned pin) const { return at(pin_config + (4 * (pin / 2))) >> (16 * (pin % 2)); }
  Function function_of(unsigned pin) const { return static_cast<Function>(bits(configuration(pin), 11, 8)); }

  void drive(unsigned pin) {
    std::optional<bool> level;
    if (function_of(pin) == Function::gpio && bit(at(output_enables), pin)) level = bit(at(outputs), pin);
    if (function_of(pin) == Function::pwm) level = bit(pwm_outputs_, pin % 5);
    const std::array pulls{Pull::none, Pull::up, Pull::down, Pull::none};
    chip_.pins.set_from_chip(pin, level, pulls[bits(configuration(pin), 5, 4)]);
  }

  void update_pins() {
    for (unsigned pin = 0; pin < gpio_count; ++pin) drive(pin);
    sense();
  }

  // A pin's mode picks falling, rising, low or high. Its clear bit holds the status at zero until it is
  // written back.
  void sense() {
    for (unsigned pin = 0; pin < gpio_count; ++pin) {
      const bool high = bit(configuration(pin), 0) && chip_.pins.level(pin);
      const uint32_t mode = at(int_mode + (4 * (pin / 10))) >> (3 * (pin % 10));
      const bool matches = high == bit(mode, 0) && !bit(at(int_mask), pin);
      const bool raised =
          bit(mode, 1) ? matches : bit(at(int_status), pin) || (matches && high != bit(at(inputs), pin));
      set_bit(at(inputs), pin, high);
      set_bit(at(int_status), pin, raised && !bit(at(int_clear), pin));
    }
    chip_.hart.set_interrupt_line(gpio_interrupt, (at(int_status) & ~at(int_mask)) != 0);
  }

  void on_reset() override { update_pins(); }

  const Device& power_;
  const AlwaysOn& always_on_;
  std::array<Device*, 24> blocks_{};
  uint32_t pwm_outputs_ = 0;
};

// There is no cache to flush, but its ways take RAM.
class CacheController final : public PresetDevice {
 public:
  explicit CacheController(Chip& chip)
      : PresetDevice(chip, 0x40009000, 0x1000, {{0, 0}}, {{0, 0x06000f00}}) {}
  uint32_t read(uint32_t offset) override { return merge_bits(at(offset), at(offset) << 1, 1 << 3); }
  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    chip_.forget_pages();
  }
};

// A command is complete as soon as it is triggered, though the flash may then be busy.
class FlashController final : public PresetDevice {
 public:
  explicit FlashController(Chip& chip)
      : PresetDevice(chip, 0x4000b000, 0x1000,
                     {{0, 0x2c}, {image_offset, image_offset}, {buffer, buffer + 0xfc}},
                     {{control, 0xf3600000}}) {}

  void write(uint32_t offset, uint32_t value) override {
    const bool triggers = offset == command && bit(value & ~at(command), 1);
    store(offset, value);
    if (triggers) run_command();
    if (offset == image_offset) chip_.map_flash(at(offset));
    if (offset == control) chip_.forget_pages();
  }

 private:
  static constexpr uint32_t control = 4, command = 8, command_bytes = 0xc, image_offset = 0x434,
                            buffer = 0x700;

  void run_command() {
    if (bit(at(control), 28))
      throw Violation("a flash command is triggered while sf_ctrl_1 has the flash given over to the cache");
    const uint32_t form = at(command);
    const auto count = [form](unsigned enable, unsigned high, unsigned low) {
      return bit(form, enable) ? bits(form, high, low) + 1 : 0;
    };
    const uint64_t header = (uint64_t{at(command_bytes)} << 32) | at(command_bytes + 4);
    const uint8_t code = header >> 56;
    // The dual and quad reads give what a plain one does.
    const bool is_wide_read = code == 0x3b || code == 0x6b || code == 0xbb || code == 0xeb;
    const unsigned header_size =
        count(27, 22, 20) + count(26, 19, 17) + (is_wide_read ? 0 : count(25, 16, 12));
    for (unsigned i = 0; i < header_size; ++i)
      chip_.flash.transfer(i == 0 && is_wide_read ? 0x03 : std::rotl(header, as_signed(8 * (i + 1))));
    for (unsigned i = 0; i < count(24, 11, 2); ++i) {
      uint32_t& word = at(buffer + (i & 0xfc));
      const unsigned shift = 8 * (i % 4);
      const uint32_t reply = chip_.flash.transfer(word >> shift);
      if (!bit(form, 23)) word = merge_bits(word, reply << shift, 0xffU << shift);
    }
    chip_.flash.end_command();
  }
};

}  // namespace

void add_system(Chip& chip) {
  auto& power =
      chip.add<ClockSwitches>(chip, 0x4000e000, 0x1000, Offsets{{0xc, 0xc}, {0x300, 0x304}, {0x400, 0x41c}});
  chip.global = &chip.add<Glb>(chip, power, chip.add<AlwaysOn>(chip));
  chip.add<CacheController>(chip);
  chip.add<FlashController>(chip);
  // Fuses that are all blank, and whose loading is always done.
  chip.add<PresetDevice>(chip, 0x40007000, 0x1000, Offsets{{0, 0x7c}, {0x800, 0x814}},
                         PresetDevice::Values{{0x800, 2}});
}

}  // namespace vole::sim::bl602
