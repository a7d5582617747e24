// CLOCK and POWER, the PPI, the event generators, the random number generator and the thermometer.

#include <algorithm>
#include <bit>

#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

class ClockAndPower final : public Peripheral {
 public:
  explicit ClockAndPower(Chip& chip)
      : Peripheral(chip, 0,
                   {{hfclk_start, calibrate},
                    {0x78, 0x7c},
                    {resetreas, lfclk_copy},
                    {0x438, 0x438},
                    {0x510, 0x510},
                    {lfclk_source, gpregret2},
                    {0x528, 0x528},
                    {0x538, 0x538},
                    {0x550, 0x55c},
                    {0x578, 0x580},
                    {0x640, 0x640},
                    // Unlisted registers that the workarounds for errata 192, 198 and 115 use.
                    {0xc34, 0xc34},
                    {0xe00, 0xe00},
                    {0xee4, 0xee4}}),
        crystal_(scheduler_, [this] { start_crystal(); }),
        low_rc_(scheduler_, [this] { set_low_clock(true); }),
        low_source_(scheduler_, [this] { start_low_source(); }),
        calibration_(scheduler_, [this] { signal(calibrated); }) {}

 private:
  static constexpr uint32_t hfclk_start = 0, hfclk_stop = 4, lfclk_start = 8, lfclk_stop = 0xc,
                            calibrate = 0x10;
  static constexpr uint32_t hfclk_started = 0x100, lfclk_started = 0x104, calibrated = 0x10c;
  static constexpr uint32_t resetreas = 0x400, hfclk_run = 0x408, hfclk_status = 0x40c, lfclk_run = 0x414;
  static constexpr uint32_t lfclk_status = 0x418, lfclk_copy = 0x41c, lfclk_source = 0x518, gpregret = 0x51c,
                            gpregret2 = 0x520;
  static constexpr uint32_t running = 1U << 16;

  void run_task(uint32_t task) override {
    constexpr Time rc_start_up = 600 * microsecond;
    if (task == hfclk_start || task == hfclk_stop) {
      at(hfclk_run) = flag(task == hfclk_start, 0);
      if (task == hfclk_stop) at(hfclk_status) = running;
      crystal_.fire_in(task == hfclk_start ? 360 * microsecond : never);
    } else if (task == lfclk_start) {
      chip_.low_clock_requested = true;
      at(lfclk_run) = 1;
      at(lfclk_copy) = bits(at(lfclk_source), 1, 0);
      // The RC oscillator stands in while the crystal starts.
      if (!low_rc_.armed()) low_rc_.fire_in(rc_start_up);
      low_source_.fire_in(at(lfclk_copy) == 1 && at(lfclk_status) != (running | 1) ? 250 * millisecond
                                                                                   : rc_start_up);
    } else if (task == lfclk_stop) {
      stop_low_clock();
    } else if (task == calibrate) {
      calibration_.fire_in(17 * millisecond);
    }
  }

  uint32_t read_setting(uint32_t offset) override {
    return offset == resetreas ? chip_.reset_reasons : at(offset);
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == resetreas) chip_.reset_reasons &= ~value;
    store(offset, value);
    retained_ = {at(gpregret), at(gpregret2)};
  }

  void start_crystal() {
    at(hfclk_status) = running | 1;
    signal(hfclk_started);
  }
  void start_low_source() {
    at(lfclk_status) = running | at(lfclk_copy);
    signal(lfclk_started);
  }
  void set_low_clock(bool on) {
    at(lfclk_status) = on ? at(lfclk_status) | running : 0;
    chip_.low_clock_running = on;
    chip_.clock_changed();
  }
  void stop_low_clock() {
    chip_.low_clock_requested = false;
    at(lfclk_run) = 0;
    low_rc_.cancel();
    low_source_.cancel();
    set_low_clock(false);
  }

  void reset_state() override {
    run_task(hfclk_stop);
    stop_low_clock();
    calibration_.cancel();
    std::tie(at(gpregret), at(gpregret2)) = retained_;
  }

  Timer crystal_, low_rc_, low_source_, calibration_;
  std::pair<uint32_t, uint32_t> retained_;
};

// The twenty programmable channels. The fixed ones all serve the radio.
class Ppi final : public Device {
 public:
  explicit Ppi(Chip& chip)
      : Device(chip, 0x4001f000, 0x1000, {{0, 0x2c}, {chen, 0x5ac}, {groups, 0x814}, {forks, 0x98c}}) {
    chip.route_event = [this](uint32_t event) { route(event); };
  }

  uint32_t read(uint32_t offset) override {
    return at(offset == chenset || offset == chenclr ? chen : offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset < chen) {
      if (bit(value, 0)) write(bit(offset, 2) ? chenclr : chenset, at(groups + (4 * (offset / 8))));
    } else if (offset == chenset || offset == chenclr) {
      at(chen) = offset == chenset ? at(chen) | value : at(chen) & ~value;
    } else {
      store(offset, value);
    }
  }

 private:
  static constexpr uint32_t chen = 0x500, chenset = 0x504, chenclr = 0x508, channels = 0x510, groups = 0x800,
                            forks = 0x910;

  // Tasks follow their event by a cycle of the 16 MHz clock, so a loop of channels takes time as it runs.
  void route(uint32_t event) {
    for (uint32_t enabled = at(chen) & low_mask(20); enabled != 0; enabled &= enabled - 1) {
      const unsigned channel = std::countr_zero(enabled);
      if (at(channels + (8 * channel)) != event) continue;
      for (const uint32_t task : {at(channels + (8 * channel) + 4), at(forks + (4 * channel))})
        if (task >> 20 == 0x400 && std::ranges::count(tasks_, task) == 0) tasks_.push_back(task);
    }
    if (!tasks_.empty() && !delay_.armed()) delay_.fire_in(second / peripheral_hertz);
  }

  void on_reset() override { tasks_.clear(); }

  std::vector<uint32_t> tasks_;
  Timer delay_{scheduler_, [this] {
                 for (const uint32_t task : std::exchange(tasks_, {})) machine_.write(task & ~3U, 4, 1);
               }};
};

class EventGenerator final : public Peripheral {
 public:
  EventGenerator(Chip& chip, unsigned id) : Peripheral(chip, id, {{0, 0x3c}}) {}

 private:
  void run_task(uint32_t task) override { signal(0x100 + task); }
};

class RandomNumbers final : public Peripheral {
 public:
  explicit RandomNumbers(Chip& chip)
      : Peripheral(chip, 13, {{start, 4}, {config, value}}), next_(scheduler_, [this] { deliver(); }) {}

 private:
  static constexpr uint32_t start = 0, ready = 0x100, config = 0x504, value = 0x508;

  void run_task(uint32_t task) override { next_.fire_in(task == start ? 128 * microsecond : never); }
  void deliver() {
    at(value) = chip_.random() >> 24;
    if (!has_shortcut(0)) next_.fire_in((bit(at(config), 0) ? 120 : 30) * microsecond);
    signal(ready);
  }
  void reset_state() override { next_.cancel(); }

  Timer next_;
};

// It is always 25 degrees.
class Thermometer final : public Peripheral {
 public:
  explicit Thermometer(Chip& chip)
      : Peripheral(chip, 12, {{start, 4}, {quarters, quarters}, {0x520, 0x570}}),
        measurement_(scheduler_, [this] {
          at(quarters) = 4 * 25;
          signal(ready);
        }) {}

 private:
  static constexpr uint32_t start = 0, ready = 0x100, quarters = 0x508;

  void run_task(uint32_t task) override { measurement_.fire_in(task == start ? 36 * microsecond : never); }
  void reset_state() override { measurement_.cancel(); }

  Timer measurement_;
};

}  // namespace

void add_system(Chip& chip) {
  chip.add<ClockAndPower>(chip);
  chip.add<Ppi>(chip);
  for (unsigned id = 20; id <= 25; ++id) chip.add<EventGenerator>(chip, id);
  chip.add<RandomNumbers>(chip);
  chip.add<Thermometer>(chip);
  // Where start-up code works around errata 98, 103 and 120, in peripherals that are not modelled.
  for (const uint32_t address : {0x4000568cU, 0x4000f518U, 0x40029640U})
    chip.add_passive(address, 4, {{0, 0}});
}

}  // namespace vole::sim::nrf52840
