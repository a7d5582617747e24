// The microsecond timer (4.6), and the watchdog that makes its tick (4.7).

#include <algorithm>

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

class SystemTimer final : public Device {
 public:
  explicit SystemTimer(Chip& chip)
      : Device(chip, 0x40054000, 0x1000, {{0, ints}}),
        chip_(chip),
        time_(scheduler_),
        timer_(scheduler_, [this] { update(); }) {}

  uint32_t read(uint32_t offset) override {
    const uint64_t count = time_.count();
    switch (offset) {
      case timelr: at(timehr) = count >> 32; return count;
      case timerawl: return count;
      case timerawh: return count >> 32;
      default: return at(offset);
    }
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == timehw) {
      time_.set_count((uint64_t{value} << 32) | at(timelw));
      for (unsigned i = 0; i < due_.size(); ++i) aim(i);
    } else if (offset == armed || offset == intr) {
      at(offset) &= ~value;
    } else if (offset >= alarm0 && offset < armed) {
      at(offset) = value;
      at(armed) |= 1U << ((offset - alarm0) / 4);
      aim((offset - alarm0) / 4);
    } else {
      store(offset, value);
    }
    update();
  }

  void clock_changed() override { update(); }

 private:
  static constexpr uint32_t timehw = 0, timelw = 4, timehr = 8, timelr = 0xc, alarm0 = 0x10, armed = 0x20;
  static constexpr uint32_t timerawh = 0x24, timerawl = 0x28, pause = 0x30, intr = 0x34, inte = 0x38,
                            intf = 0x3c, ints = 0x40;

  // An alarm matches the low word for equality, so one that has just passed waits 71 minutes.
  void aim(unsigned alarm) {
    const uint64_t count = time_.count();
    due_[alarm] = count + static_cast<uint32_t>(at(alarm0 + (4 * alarm)) - count);
  }

  void update() {
    time_.set_rate(bit(at(pause), 0) || chip_.in_reset(Block::timer) ? Rate{} : chip_.clocks.tick);
    Time next = never;
    for (unsigned i = 0; i < due_.size(); ++i) {
      if (bit(at(armed), i) && time_.count() >= due_[i]) {
        set_bit(at(armed), i, false);
        set_bit(at(intr), i, true);
      }
      if (bit(at(armed), i)) next = std::min(next, time_.time_of(due_[i]));
    }
    timer_.fire_at(next);
    at(ints) = (at(intr) & at(inte)) | at(intf);
    for (unsigned i = 0; i < due_.size(); ++i) chip_.set_interrupt(i, bit(at(ints), i));
  }

  void on_reset() override {
    time_.set_count(0);
    update();
  }

  Chip& chip_;
  TickCounter time_;
  Timer timer_;
  std::array<uint64_t, 4> due_{};
};

class Watchdog final : public Device {
 public:
  explicit Watchdog(Chip& chip)
      : Device(chip, 0x40058000, 0x1000, {{0, tick}}),
        chip_(chip),
        ticks_(scheduler_),
        timer_(scheduler_, [this] { bite(timed_out); }) {}

  uint32_t read(uint32_t offset) override {
    if (offset == ctrl) return at(ctrl) | (loaded_ - std::min<uint64_t>(loaded_, 2 * ticks_.count()));
    if (offset == tick) return at(tick) | flag(chip_.clocks.tick.running(), 10);
    return offset >= reason ? kept_[(offset - reason) / 4] : 0;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == load) {
      loaded_ = bits(value, 23, 0);
      ticks_.set_count(0);
    } else if (offset > reason && offset < tick) {
      at(offset) = kept_[(offset - reason) / 4] = value;
    } else {
      store(offset, offset == ctrl ? value & ~(1U << 31) : value);
    }
    offset == tick ? chip_.clock_changed() : clock_changed();
    if (offset == ctrl && bit(value, 31)) bite(forced);
  }

  void clock_changed() override {
    const Rate rate{.hertz = bit(at(tick), 9) ? chip_.clocks.ref : 0, .divisor = bits(at(tick), 8, 0)};
    // The timer, which comes first in the chip's list, has to hear of it too.
    if (std::exchange(chip_.clocks.tick, rate) != rate) chip_.clock_changed();
    for (unsigned i = 0; i < 2; ++i) chip_.core(i).system_timer().set_reference_clock(rate);
    ticks_.set_rate(bit(at(ctrl), 30) ? rate : Rate{});
    // Erratum E1: the count goes down by two at each tick.
    timer_.fire_at(ticks_.time_of((loaded_ + 1) / 2));
  }

 private:
  static constexpr uint32_t ctrl = 0, load = 4, reason = 8, tick = 0x2c;
  static constexpr uint32_t timed_out = 1, forced = 2;

  void bite(uint32_t why) {
    constexpr uint32_t psm_wdsel = 0x40010008;
    // Resetting any stage of the power-on sequence resets all that follow, and core 0 is near the end.
    if (bits(chip_.read(psm_wdsel, 4, Access::read).value_or(0), 15, 0) == 0)
      throw Violation("the watchdog fires, but PSM.WDSEL selects nothing that would restart core 0");
    kept_[0] = why;
    chip_.after_instruction([this] { chip_.boot(); });
  }

  void on_reset() override {
    for (uint32_t offset = reason; offset < tick; offset += 4) at(offset) = kept_[(offset - reason) / 4];
    loaded_ = 0;
    clock_changed();
  }

  Chip& chip_;
  TickCounter ticks_;
  Timer timer_;
  uint32_t loaded_ = 0;
  std::array<uint32_t, 9> kept_{};  // REASON and the scratch registers outlast a reset.
};

}  // namespace

void add_timers(Chip& chip) {
  chip.attach(Block::timer, chip.add<SystemTimer>(chip));
  chip.add<Watchdog>(chip);
}

}  // namespace vole::sim::rp2040
