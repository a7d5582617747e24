// The two timers and the watchdog, which share a block of registers, and PWM.

#include <algorithm>

#include "sim/bl602/chip.h"

namespace vole::sim::bl602 {
namespace {

class Timers final : public PresetDevice {
 public:
  explicit Timers(Chip& chip)
      : PresetDevice(chip, 0x4000a500, 0x100, {{sources, sources}, {matches, dividers}},
                     {{watchdog_match, 0xffff}}),
        ticks_{TickCounter(scheduler_), TickCounter(scheduler_), TickCounter(scheduler_)},
        timers_{Timer(scheduler_, [this] { tick(0); }), Timer(scheduler_, [this] { tick(1); }),
                Timer(scheduler_, [this] { bite(); })} {
    for (uint32_t offset = matches; offset < matches + 24; offset += 4) set_reset_value(offset, ~0U);
  }

  uint32_t read(uint32_t offset) override {
    for (const uint32_t name : {counters, captured, synchronised})
      if (offset - name < 8) return ticks_[(offset - name) / 4].count();
    if (offset == watchdog_status) return flag(bitten_, 0);
    return offset == watchdog_value ? ticks_[watchdog].count() & 0xffff : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == first_key || offset == second_key) {
      at(offset) = value & 0xffff;
    } else if (offset == watchdog_enable || offset == watchdog_match || offset == watchdog_status ||
               offset == watchdog_clear || offset == watchdog_feed) {
      write_watchdog(offset, value);
    } else if (offset - clears < 8) {
      at(statuses + offset - clears) &= ~value;
    } else {
      for (unsigned i = 0; i < 2; ++i)
        if (offset == enables && bit(value & ~at(enables), i + 1))
          ticks_[i].set_count(preloads(i) ? at(preload_values + (4 * i)) : 0);
      store(offset, value);
    }
    clock_changed();
  }

  void clock_changed() override {
    for (unsigned i = 0; i < 2; ++i) plan(i);
    ticks_[watchdog].set_rate(bit(at(watchdog_enable), 0) ? rate(watchdog) : Rate{});
    const uint64_t count = ticks_[watchdog].count();
    timers_[watchdog].fire_at(
        ticks_[watchdog].time_of(count + 1 + ((at(watchdog_match) - count - 1) & 0xffff)));
    chip_.hart.set_interrupt_line(54, barking_);
  }

 private:
  static constexpr unsigned watchdog = 2;
  static constexpr uint32_t sources = 0, matches = 0x10, counters = 0x2c, statuses = 0x38,
                            interrupt_enables = 0x44;
  static constexpr uint32_t preload_values = 0x50, preload_choices = 0x5c, watchdog_enable = 0x64,
                            watchdog_match = 0x68;
  static constexpr uint32_t watchdog_value = 0x6c, watchdog_status = 0x70, clears = 0x78,
                            watchdog_clear = 0x80, enables = 0x84;
  static constexpr uint32_t modes = 0x88, watchdog_feed = 0x98, first_key = 0x9c, second_key = 0xa0;
  static constexpr uint32_t captured = 0xa8, synchronised = 0xb4, dividers = 0xbc;
  // The vendor's SDK takes this much off each match value to get the period that it wants.
  static constexpr uint32_t reload_delay = 2;

  Rate rate(unsigned index) const {
    const std::array<uint64_t, 4> choices{chip_.clocks.fclk, slow_hertz, slow_hertz / 32,
                                          chip_.clocks.crystal};
    return {.hertz = choices[bits(at(sources), 3 + (3 * index), 2 + (3 * index))],
            .divisor = bits(at(dividers), 15 + (8 * index), 8 + (8 * index)) + 1};
  }
  bool preloads(unsigned index) const { return !bit(at(modes), index + 1); }
  uint32_t match(unsigned index, unsigned comparator) const {
    return at(matches + (12 * index) + (4 * comparator));
  }
  std::optional<uint32_t> reload_point(unsigned index) const {
    const unsigned choice = bits(at(preload_choices + (4 * index)), 1, 0);
    if (!preloads(index) || choice == 0) return std::nullopt;
    return match(index, choice - 1) + reload_delay;
  }

  void tick(unsigned index) {
    if (static_cast<uint32_t>(ticks_[index].count()) == reload_point(index))
      ticks_[index].set_count(at(preload_values + (4 * index)));
    for (unsigned i = 0; i < 3; ++i)
      at(statuses + (4 * index)) |= flag(static_cast<uint32_t>(ticks_[index].count()) == match(index, i), i);
    plan(index);
  }

  void plan(unsigned index) {
    ticks_[index].set_rate(bit(at(enables), index + 1) ? rate(index) : Rate{});
    const uint64_t soonest = ticks_[index].count() + 1;
    uint32_t wait = ~0U;
    for (const uint32_t point :
         {match(index, 0), match(index, 1), match(index, 2), reload_point(index).value_or(match(index, 0))})
      wait = std::min(wait, static_cast<uint32_t>(point - soonest));
    timers_[index].fire_at(ticks_[index].time_of(soonest + wait));
    chip_.hart.set_interrupt_line(52 + index,
                                  (at(statuses + (4 * index)) & at(interrupt_enables + (4 * index))) != 0);
  }

  void write_watchdog(uint32_t offset, uint32_t value) {
    if (std::exchange(at(first_key), 0) != 0xbaba || std::exchange(at(second_key), 0) != 0xeb10)
      throw Violation(machine_.registers().describe(base() + offset) +
                      " is written without the keys in WFAR and WSAR just before, and so ignores it");
    if (offset == watchdog_feed && bit(value, 0)) ticks_[watchdog].set_count(0);
    if (offset == watchdog_clear && bit(value, 0)) barking_ = false;
    if (offset == watchdog_status) bitten_ = bit(value, 0);
    if (offset == watchdog_enable || offset == watchdog_match) store(offset, value);
  }

  void bite() {
    (bit(at(watchdog_enable), 1) ? bitten_ : barking_) = true;
    if (bit(at(watchdog_enable), 1)) chip_.request_reset();
    clock_changed();
  }

  void on_reset() override {
    for (TickCounter& ticks : ticks_) ticks.set_count(0);
    barking_ = false;
    clock_changed();
  }

  std::array<TickCounter, 3> ticks_;
  std::array<Timer, 3> timers_;
  bool barking_ = false;
  bool bitten_ = false;  // Outlasts the reset.
};

class Pwm final : public PresetDevice {
 public:
  explicit Pwm(Chip& chip)
      : PresetDevice(chip, 0x4000a400, 0x100, {{interrupts, interrupts}, {stride, 0xb4}}) {
    for (unsigned i = 0; i < channel_count; ++i) {
      set_reset_value(registers_of(i) + config, 8);
      channels_.push_back(std::make_unique<Channel>(scheduler_, [this, i] { update(i); }));
    }
  }

  uint32_t read(uint32_t offset) override {
    return offset % stride == config ? merge_bits(at(offset), at(offset) << 1, stopped) : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == interrupts)
      at(offset) &= ~(value >> 8);
    else
      store(offset, value);
    clock_changed();
  }

  void clock_changed() override {
    for (unsigned i = 0; i < channel_count; ++i) update(i);
  }

 private:
  static constexpr unsigned channel_count = 5;
  static constexpr uint32_t interrupts = 0, stride = 0x20, divider = 0, rise = 4, fall = 8, period = 0xc,
                            config = 0x10, interrupt = 0x14;
  static constexpr uint32_t stopped = 1 << 7;

  struct Channel {
    Channel(Scheduler& scheduler, std::function<void()> action)
        : ticks(scheduler), timer(scheduler, std::move(action)) {}
    TickCounter ticks;
    Timer timer;
    uint64_t period_start = 0;
    uint32_t periods = 0;
  };

  static uint32_t registers_of(unsigned index) { return stride * (index + 1); }

  void update(unsigned index) {
    Channel& channel = *channels_[index];
    const auto setting = [&](uint32_t name) { return at(registers_of(index) + name); };
    const bool runs = !bit(setting(config), 6) && setting(period) != 0;
    const std::array<uint64_t, 4> sources{chip_.clocks.xclk, chip_.clocks.bclk, slow_hertz, slow_hertz};
    channel.ticks.set_rate({.hertz = runs ? sources[bits(setting(config), 1, 0)] : 0,
                            .divisor = std::max(setting(divider), 1U)});
    const uint64_t count = channel.ticks.count();
    if (!runs || count - channel.period_start >= setting(period)) {
      channel.period_start = count;
      if (runs && bit(setting(interrupt), 16) && ++channel.periods >= bits(setting(interrupt), 15, 0)) {
        channel.periods = 0;
        set_bit(at(interrupts), index, true);
      }
    }
    const uint32_t position = count - channel.period_start;
    const bool high =
        (runs && position >= setting(rise) && position < setting(fall)) != bit(setting(config), 2);
    chip_.global->set_pwm_output(index, bit(setting(config), 5) ? bit(setting(config), 4) : high);
    uint32_t next = setting(period);
    for (const uint32_t edge : {setting(rise), setting(fall)})
      if (edge > position) next = std::min(next, edge);
    channel.timer.fire_at(channel.ticks.time_of(channel.period_start + next));
    chip_.hart.set_interrupt_line(50, at(interrupts) != 0);
  }

  void on_reset() override { clock_changed(); }

  std::vector<std::unique_ptr<Channel>> channels_;
};

}  // namespace

void add_timers(Chip& chip) {
  chip.global->attach(Block::timer, chip.add<Timers>(chip));
  chip.global->attach(Block::pwm, chip.add<Pwm>(chip));
}

}  // namespace vole::sim::bl602
