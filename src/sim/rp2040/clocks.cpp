// Oscillators, PLLs and clock generators (2.15 to 2.18), resets and power (2.12 to 2.14).

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

constexpr uint64_t megahertz = 1'000'000;
constexpr uint64_t crystal = 12 * megahertz, ring_oscillator = 6'500'000;
constexpr uint32_t enable_word = 0xfab, disable_word = 0xd1e;

class Xosc final : public Device {
 public:
  explicit Xosc(Chip& chip)
      : Device(chip, 0x40024000, 0x1000, {{ctrl, status}, {startup, startup}}),
        chip_(chip),
        settling_(scheduler_, [this] { set_frequency(crystal); }) {}

  uint32_t read(uint32_t offset) override {
    return offset == status ? flag(enabled(), 12) | flag(chip_.clocks.xosc != 0, 31) : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    const bool was_enabled = enabled();
    store(offset, value);
    if (enabled() == was_enabled) return;
    const uint64_t delay = bits(at(startup), 13, 0) * uint64_t{bit(at(startup), 20) ? 1024U : 256U};
    settling_.fire_in(enabled() ? Rate{.hertz = crystal}.duration_of(delay) : never);
    set_frequency(0);
  }

 private:
  static constexpr uint32_t ctrl = 0, status = 4, startup = 0xc;

  bool enabled() const { return bits(at(ctrl), 23, 12) == enable_word; }
  void on_reset() override {
    settling_.cancel();
    at(startup) = 0xc4;
  }
  void set_frequency(uint64_t hertz) {
    chip_.clocks.xosc = hertz;
    chip_.update_clocks();
  }

  Chip& chip_;
  Timer settling_;
};

class Rosc final : public Device {
 public:
  explicit Rosc(Chip& chip)
      : Device(chip, 0x40060000, 0x1000, {{ctrl, ctrl}, {status, randombit}}), chip_(chip) {}

  uint32_t read(uint32_t offset) override {
    const bool running = chip_.clocks.rosc != 0;
    if (offset == status) return running ? 0x80011000 : 0;
    if (offset == randombit) return running ? chip_.random() >> 31 : 1;
    return at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    chip_.clocks.rosc = bits(at(ctrl), 23, 12) == disable_word ? 0 : ring_oscillator;
    chip_.update_clocks();
  }

 private:
  static constexpr uint32_t ctrl = 0, status = 0x18, randombit = 0x1c;
  Chip& chip_;
};

class Pll final : public Device {
 public:
  Pll(Chip& chip, uint32_t base)
      : Device(chip, base, 0x1000, {{cs, prim}}),
        chip_(chip),
        locking_(scheduler_, [this] { chip_.update_clocks(); }) {}

  uint64_t output() const {
    const uint64_t divisor = uint64_t{bits(at(prim), 18, 16)} * bits(at(prim), 14, 12);
    if (bit(at(cs), 8)) return chip_.clocks.xosc;
    return locked() && !bit(at(pwr), 3) && divisor != 0 ? oscillator() / divisor : 0;
  }

  uint32_t read(uint32_t offset) override { return at(offset) | flag(offset == cs && locked(), 31); }

  void write(uint32_t offset, uint32_t value) override {
    const uint64_t before = oscillator();
    store(offset, value);
    const uint64_t after = oscillator();
    if (after != before && after != 0) {
      // The datasheet's least has been both 400 and 750 MHz, and firmware of either age works.
      if (after < 400 * megahertz || after > 1600 * megahertz)
        throw Violation(machine_.registers().describe(base() + offset) + " starts the PLL's oscillator at " +
                        std::to_string(after / megahertz) + " MHz, where it cannot lock");
      locking_.fire_in(50 * microsecond);
    }
    chip_.update_clocks();
  }

 private:
  static constexpr uint32_t cs = 0, pwr = 4, fbdiv = 8, prim = 0xc;

  uint64_t oscillator() const {
    const uint32_t reference_divisor = bits(at(cs), 5, 0);
    const bool powered = !bit(at(pwr), 0) && !bit(at(pwr), 5);
    return powered && reference_divisor != 0 ? chip_.clocks.xosc * at(fbdiv) / reference_divisor : 0;
  }
  bool locked() const { return oscillator() != 0 && !locking_.armed(); }

  Chip& chip_;
  Timer locking_;
};

class ClockGenerators final : public Device {
 public:
  ClockGenerators(Chip& chip, const Pll& pll_sys, const Pll& pll_usb)
      : Device(chip, 0x40008000, 0x1000, {{ref, fc0_result}}),
        chip_(chip),
        pll_sys_(pll_sys),
        pll_usb_(pll_usb) {}

  uint32_t read(uint32_t offset) override {
    switch (offset) {
      case ref + selected: return 1U << bits(at(ref), 1, 0);
      case sys + selected: return 1U << bits(at(sys), 0, 0);
      case fc0_status: return 0x11;  // Done and passed.
      case fc0_result: return measured() * 32 / 1000;
      default: return at(offset);
    }
  }

  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    update();
  }

  void update() {
    Clocks& c = chip_.clocks;
    c.pll_sys = pll_sys_.output();
    c.pll_usb = pll_usb_.output();
    c.ref = divided(ref, pick(bits(at(ref), 1, 0), {c.rosc, auxiliary(ref, {c.pll_usb}), c.xosc}));
    c.sys = divided(sys, bit(at(sys), 0) ? auxiliary(sys, {c.pll_sys, c.pll_usb, c.rosc, c.xosc}) : c.ref);
    if (c.sys == 0)
      throw Violation("clk_sys stops, and the cores with it: the source that CLOCKS selects is not running");
    c.peri = gated(peri, auxiliary(peri, {c.sys, c.pll_sys, c.pll_usb, c.rosc, c.xosc}));
    for (const auto& [generator, clock] : {std::pair{usb, &c.usb}, {adc, &c.adc}, {rtc, &c.rtc}})
      *clock =
          gated(generator, divided(generator, auxiliary(generator, {c.pll_usb, c.pll_sys, c.rosc, c.xosc})));
    for (Core* core : chip_.cores()) core->set_frequency(c.sys);
    chip_.clock_changed();
  }

 private:
  static constexpr uint32_t ref = 0x30, sys = 0x3c, peri = 0x48, usb = 0x54, adc = 0x60, rtc = 0x6c;
  static constexpr uint32_t divisor = 4, selected = 8;
  static constexpr uint32_t fc0_src = 0x94, fc0_status = 0x98, fc0_result = 0x9c;
  using Sources = std::initializer_list<uint64_t>;

  // The sources past the end of a list are the clock input pins, on which there is nothing.
  static uint64_t pick(unsigned index, Sources sources) {
    return index < sources.size() ? sources.begin()[index] : 0;
  }
  uint64_t auxiliary(uint32_t generator, Sources sources) const {
    return pick(bits(at(generator), 7, 5), sources);
  }
  uint64_t gated(uint32_t generator, uint64_t hertz) const {
    return bits(at(generator), 11, 10) == 2 ? hertz : 0;
  }
  uint64_t divided(uint32_t generator, uint64_t hertz) const {
    const uint64_t setting = at(generator + divisor);
    return hertz * 256 / (setting < 256 ? setting + (uint64_t{256} << 16) : setting);
  }
  uint64_t measured() const {
    const Clocks& c = chip_.clocks;
    return pick(at(fc0_src), {0, c.pll_sys, c.pll_usb, c.rosc, c.rosc, c.xosc, 0, 0, c.ref, c.sys, c.peri,
                              c.usb, c.adc, c.rtc});
  }
  void on_reset() override {
    chip_.clocks.rosc = ring_oscillator;
    update();
  }

  Chip& chip_;
  const Pll& pll_sys_;
  const Pll& pll_usb_;
};

class Resets final : public Device {
 public:
  explicit Resets(Chip& chip) : Device(chip, 0x4000c000, 0x1000, {{0, reset_done}}), chip_(chip) {}

  uint32_t read(uint32_t offset) override {
    if (offset != reset_done) return at(offset);
    // A block comes out of reset only once its clock runs.
    for (unsigned i = 0; i < static_cast<unsigned>(Block::count); ++i)
      if (chip_.missing_clock(static_cast<Block>(i)) == nullptr) at(reset_done) |= 1U << i;
    return at(reset_done) &= ~at(0);
  }

  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    at(reset_done) &= ~at(0);
    chip_.set_held_blocks(at(0));
    chip_.update_clocks();
  }

 private:
  static constexpr uint32_t reset_done = 8;
  Chip& chip_;
};

// Of the power-on state machine, firmware uses the switch for core 1 and the choice of what the watchdog
// resets.
class Psm final : public Device {
 public:
  explicit Psm(Chip& chip) : Device(chip, 0x40010000, 0x1000, {{frce_off, done}}), chip_(chip) {}

  uint32_t read(uint32_t offset) override {
    return offset == done ? low_mask(17) & ~at(frce_off) : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    const bool was_off = bit(at(frce_off), proc1);
    store(offset, value);
    if ((at(frce_off) & ~(1U << proc1)) != 0) chip_.warn("PSM.FRCE_OFF is modelled only for core 1");
    if (bit(at(frce_off), proc1) == was_off) return;
    was_off ? chip_.restart_core(1) : chip_.core(1).set_held(true);
  }

 private:
  static constexpr uint32_t frce_off = 4, done = 0xc;
  static constexpr unsigned proc1 = 16;
  Chip& chip_;
};

// Registers whose values are set by the silicon's revision, B2, and so are missing from the table.
class Constants final : public Device {
 public:
  using Values = std::vector<std::pair<uint32_t, uint32_t>>;
  Constants(Chip& chip, uint32_t base, Offsets modelled, Values values)
      : Device(chip, base, 0x1000, modelled), values_(std::move(values)) {}

 private:
  void on_reset() override {
    for (const auto& [offset, value] : values_) at(offset) = value;
  }
  Values values_;
};

}  // namespace

void add_clocks_and_resets(Chip& chip) {
  auto& pll_sys = chip.add<Pll>(chip, 0x40028000);
  auto& pll_usb = chip.add<Pll>(chip, 0x4002c000);
  chip.attach(Block::pll_sys, pll_sys);
  chip.attach(Block::pll_usb, pll_usb);
  chip.update_clocks = [&generators = chip.add<ClockGenerators>(chip, pll_sys, pll_usb)] {
    generators.update();
  };
  chip.add<Xosc>(chip);
  chip.add<Rosc>(chip);
  chip.add<Resets>(chip);
  chip.add<Psm>(chip);
  chip.attach(Block::sysinfo, chip.add<Constants>(chip, 0x40000000, Offsets{{0, 4}},
                                                  Constants::Values{{0, 0x20002927}, {4, 2}}));
  chip.attach(Block::tbman,
              chip.add<Constants>(chip, 0x4006c000, Offsets{{0, 0}}, Constants::Values{{0, 1}}));
  // The regulator is in regulation, and the last reset of the whole chip was at power-on.
  chip.add<Constants>(chip, 0x40064000, Offsets{{0, 8}}, Constants::Values{{0, 0x10b1}, {8, 0x100}});
}

}  // namespace vole::sim::rp2040
