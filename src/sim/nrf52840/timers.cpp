// TIMER, RTC and the watchdog.

#include <algorithm>

#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

constexpr uint32_t start = 0, stop = 4, compare_event = 0x140, cc = 0x540;
constexpr uint64_t low_clock_hertz = 32768;

// The first count after `from` whose low bits are `value`.
uint64_t next_match(uint64_t from, uint32_t value, uint32_t mask) {
  return from + 1 + ((value - from - 1) & mask);
}

class HighSpeedTimer final : public Peripheral {
 public:
  HighSpeedTimer(Chip& chip, unsigned id, unsigned channels)
      : Peripheral(chip, id,
                   {{start, shutdown},
                    {capture, capture + (4 * channels) - 4},
                    {mode, bitmode},
                    {prescaler, prescaler},
                    {cc, cc + (4 * channels) - 4}}),
        channels_(channels),
        ticks_(scheduler_),
        timer_(scheduler_, [this] { compare(); }) {}

 private:
  static constexpr uint32_t count = 8, clear = 0xc, shutdown = 0x10, capture = 0x40;
  static constexpr uint32_t mode = 0x504, bitmode = 0x508, prescaler = 0x510;

  uint32_t mask() const { return low_mask(std::array{16, 8, 24, 32}[bits(at(bitmode), 1, 0)]); }

  void run_task(uint32_t task) override {
    if (task >= capture) at(cc + task - capture) = ticks_.count() & mask();
    if (task == start || task == stop || task == shutdown) running_ = task == start;
    if (task == clear || task == shutdown) ticks_.set_count(0);
    if (task == count && running_ && at(mode) != 0) {
      ticks_.set_count(ticks_.count() + 1);
      compare();
    }
    plan();
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    if (running_ && (offset == prescaler || offset == bitmode) && value != at(offset))
      throw Violation(machine_.registers().describe(base() + offset) + " is changed while the timer runs");
    store(offset, value);
    plan();
  }

  void compare() {
    const uint32_t value = ticks_.count() & mask();
    for (unsigned i = 0; i < channels_; ++i) {
      if ((at(cc + (4 * i)) & mask()) != value) continue;
      if (has_shortcut(i)) ticks_.set_count(0);
      if (has_shortcut(8 + i)) running_ = false;
      signal(compare_event + (4 * i));
    }
    plan();
  }

  void plan() {
    ticks_.set_rate({.hertz = running_ && at(mode) == 0 ? peripheral_hertz : 0,
                     .divisor = 1U << std::min(at(prescaler), 9U)});
    uint64_t next = UINT64_MAX;
    for (unsigned i = 0; i < channels_; ++i)
      next = std::min(next, next_match(ticks_.count(), at(cc + (4 * i)), mask()));
    timer_.fire_at(ticks_.time_of(next));
  }

  void reset_state() override { run_task(shutdown); }

  unsigned channels_;
  bool running_ = false;
  TickCounter ticks_;
  Timer timer_;
};

class Rtc final : public Peripheral {
 public:
  Rtc(Chip& chip, unsigned id, unsigned channels)
      : Peripheral(chip, id,
                   {{start, trigger_overflow},
                    {evten, evtenclr},
                    {counter, prescaler},
                    {cc, cc + (4 * channels) - 4}}),
        channels_(channels),
        ticks_(scheduler_),
        timer_(scheduler_, [this] { tick(); }) {}

  void clock_changed() override { plan(); }

 private:
  static constexpr uint32_t clear = 8, trigger_overflow = 0xc, tick_event = 0x100, overflow_event = 0x104;
  static constexpr uint32_t evten = 0x340, evtenset = 0x344, evtenclr = 0x348, counter = 0x504,
                            prescaler = 0x508;
  static constexpr uint32_t mask = low_mask(24);

  void run_task(uint32_t task) override {
    if (task == start || task == stop) {
      running_ = task == start;
    } else {
      ticks_.set_count(task == clear ? 0 : 0xfffff0);
      earliest_ = {};
    }
    plan();
  }

  void require_clock(uint32_t offset) {
    if (running_ && !chip_.low_clock_requested)
      throw Violation(machine_.registers().describe(base() + offset) +
                      " is used while the RTC has no clock: nothing has triggered CLOCK.TASKS_LFCLKSTART");
  }

  uint32_t read_setting(uint32_t offset) override {
    if (offset != counter) return at(offset == evtenset || offset == evtenclr ? evten : offset);
    require_clock(offset);
    return ticks_.count() & mask;
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == prescaler && running_ && value != at(offset))
      throw Violation(machine_.registers().describe(base() + offset) +
                      " is written while the RTC runs, which ignores it");
    if (offset == evtenset || offset == evtenclr)
      at(evten) = offset == evtenset ? at(evten) | value : at(evten) & ~value;
    else
      store(offset, value);
    if (offset >= cc) {
      require_clock(offset);
      // Silicon may miss a compare value that is less than two ticks away, so here it always does.
      earliest_[(offset - cc) / 4] = running_ ? ticks_.count() + 2 : 0;
    }
    plan();
  }

  void interrupt_enables_changed() override { plan(); }
  // An event happens only if something is listening for it.
  bool wanted(uint32_t event) const { return bit(at(evten) | interrupt_enables(), bit_of(event)); }
  void offer(uint32_t event) {
    if (wanted(event)) signal(event, bit(at(evten), bit_of(event)));
  }

  void tick() {
    const uint64_t count = ticks_.count();
    offer(tick_event);
    if ((count & mask) == 0) offer(overflow_event);
    for (unsigned i = 0; i < channels_; ++i)
      if ((count & mask) == at(cc + (4 * i)) && count >= earliest_[i]) offer(compare_event + (4 * i));
    plan();
  }

  void plan() {
    ticks_.set_rate(
        {.hertz = running_ && chip_.low_clock_running ? low_clock_hertz : 0, .divisor = at(prescaler) + 1});
    const uint64_t count = ticks_.count();
    uint64_t next = wanted(tick_event) ? count + 1 : UINT64_MAX;
    if (wanted(overflow_event)) next = std::min(next, next_match(count, 0, mask));
    for (unsigned i = 0; i < channels_; ++i)
      if (wanted(compare_event + (4 * i))) next = std::min(next, next_match(count, at(cc + (4 * i)), mask));
    timer_.fire_at(ticks_.time_of(next));
  }

  void reset_state() override {
    running_ = false;
    run_task(clear);
  }

  unsigned channels_;
  bool running_ = false;
  std::array<uint64_t, 4> earliest_{};
  TickCounter ticks_;
  Timer timer_;
};

class Watchdog final : public Peripheral {
 public:
  explicit Watchdog(Chip& chip)
      : Peripheral(
            chip, 16,
            {{start, start}, {run_status, request_status}, {reload_value, config}, {reload, reload + 0x1c}}),
        timeout_(scheduler_, [this] { time_out(); }),
        reset_(scheduler_, [this] { chip_.reset_for(ResetReason::watchdog); }) {}

 private:
  static constexpr uint32_t timeout_event = 0x100, run_status = 0x400, request_status = 0x404;
  static constexpr uint32_t reload_value = 0x504, reload_enables = 0x508, config = 0x50c, reload = 0x600;
  static constexpr Rate clock{.hertz = low_clock_hertz};

  void run_task(uint32_t /*task*/) override {
    if (!bit(at(config), 0)) chip_.warn("pausing the watchdog in sleep is not modelled");
    if (std::exchange(at(run_status), 1) == 0) restart();
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    constexpr uint32_t reload_word = 0x6e524635;
    const bool running = at(run_status) != 0;
    if (offset < reload) {
      if (!running) store(offset, value);  // The settings are locked from the start until a reset.
    } else if (running && value == reload_word) {
      set_bit(at(request_status), (offset - reload) / 4, false);
      if (at(request_status) == 0) restart();
    }
  }

  void restart() {
    at(request_status) = at(reload_enables);
    timeout_.fire_in(clock.duration_of(uint64_t{at(reload_value)} + 1));
  }
  void time_out() {
    signal(timeout_event);
    reset_.fire_in(bit(interrupt_enables(), 0) ? clock.duration_of(2) : 0);
  }
  void reset_state() override {
    timeout_.cancel();
    reset_.cancel();
  }

  Timer timeout_, reset_;
};

}  // namespace

void add_timers(Chip& chip) {
  for (const unsigned id : {8, 9, 10, 26, 27}) chip.add<HighSpeedTimer>(chip, id, id < 26 ? 4 : 6);
  for (const unsigned id : {11, 17, 36}) chip.add<Rtc>(chip, id, id == 11 ? 3 : 4);
  chip.add<Watchdog>(chip);
}

}  // namespace vole::sim::nrf52840
