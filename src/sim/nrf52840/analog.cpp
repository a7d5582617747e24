// PWM and the SAADC.

#include <algorithm>
#include <cmath>

#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

class Pwm final : public Peripheral {
 public:
  Pwm(Chip& chip, unsigned id, unsigned index)
      : Peripheral(chip, id,
                   {{stop, next_step}, {enable, loop}, {sequences, 0x52c}, {0x540, 0x54c}, {psel, 0x56c}}),
        name_("PWM" + std::to_string(index)),
        ticks_(scheduler_),
        timer_(scheduler_, [this] { update(); }) {}

 private:
  static constexpr uint32_t stop = 4, start_sequence = 8, next_step = 0x10;
  static constexpr uint32_t stopped = 0x104, sequence_started = 0x108, sequence_end = 0x110,
                            period_end = 0x118, loops_done = 0x11c;
  static constexpr uint32_t mode = 0x504, counter_top = 0x508, prescaler = 0x50c, decoder = 0x510,
                            loop = 0x514;
  static constexpr uint32_t sequences = 0x520, count = 4, refresh = 8, end_delay = 0xc, psel = 0x560;
  static constexpr unsigned channel_count = 4;

  uint32_t setting(uint32_t name) const { return at(sequences + (0x20 * sequence_) + name); }
  uint32_t period() const { return top_ * (bit(at(mode), 0) ? 2 : 1); }

  void run_task(uint32_t task) override {
    if (!bit(at(enable), 0)) {
      if (task != stop) throw Violation(name_ + " is started while its ENABLE register has it off");
    } else if (task == stop) {
      stopping_ = true;
      if (!timer_.armed()) halt();
    } else if (task == next_step) {
      stepped_ = true;
    } else {
      loops_left_ = at(loop);
      stopping_ = false;
      begin_sequence((task - start_sequence) / 4);
      if (!timer_.armed()) begin_playing();
    }
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == enable && !bit(value, 0)) reset_state();
    store(offset, value);
  }

  void begin_sequence(unsigned sequence) {
    sequence_ = sequence;
    values_ = chip_.dma_buffer(name_ + ".SEQ[" + std::to_string(sequence) + "].PTR", setting(0),
                               2 * setting(count));
    periods_left_ = 0;
    playing_ = stepped_ = true;
    signal(sequence_started + (4 * sequence));
  }

  void begin_playing() {
    ticks_.set_rate({.hertz = peripheral_hertz, .divisor = 1U << at(prescaler)});
    ticks_.set_count(0);
    period_start_ = 0;
    begin_period();
    update();
  }

  // After a sequence ends, its last values go on playing.
  void begin_period() {
    if (bits(at(decoder), 1, 0) != 3) top_ = std::max(at(counter_top), 3U);
    if (!playing_) return;
    if (periods_left_ > 0) {
      --periods_left_;
      return;
    }
    if (values_.empty()) leave_sequence();
    if (playing_ && !values_.empty() && (std::exchange(stepped_, false) || !bit(at(decoder), 8)))
      load_values();
  }

  void leave_sequence() {
    playing_ = false;
    if (loops_left_ == 0) return;
    if (sequence_ == 0 || --loops_left_ != 0) {
      begin_sequence(1 - sequence_);
      return;
    }
    signal(loops_done);
    if (has_shortcut(2) || has_shortcut(3)) {
      loops_left_ = at(loop);
      begin_sequence(has_shortcut(2) ? 0 : 1);
    }
    stopping_ |= has_shortcut(4);
  }

  // One value serves all channels, or two, or one; in waveform mode the fourth is the counter's top.
  void load_values() {
    const unsigned layout = bits(at(decoder), 1, 0);
    const unsigned taken = 1U << std::min(layout, 2U);
    for (unsigned i = 0; i < channel_count; ++i) {
      const size_t offset = size_t{2} * (i * taken / channel_count);
      if (offset < values_.size()) compares_[i] = values_[offset] | (values_[offset + 1] << 8);
    }
    if (layout == 3) top_ = std::max(bits(compares_[3], 14, 0), 3U);
    values_ = values_.subspan(std::min(values_.size(), size_t{2} * taken));
    periods_left_ = bit(at(decoder), 8) ? 0 : setting(refresh) + (values_.empty() ? setting(end_delay) : 0);
    if (!values_.empty()) return;
    signal(sequence_end + (4 * sequence_));
    stopping_ |= has_shortcut(sequence_);
  }

  void update() {
    if (ticks_.count() >= period_start_ + period()) {
      period_start_ += period();
      signal(period_end);
      const bool was_stopping = stopping_;
      if (!was_stopping) begin_period();
      if (was_stopping || (stopping_ && !playing_)) {
        halt();
        return;
      }
    }
    const uint32_t position = ticks_.count() - period_start_;
    uint32_t next = period();
    for (unsigned i = 0; i < channel_count; ++i) {
      const uint32_t first_edge = std::min(bits(compares_[i], 14, 0), top_);
      const uint32_t second_edge = bit(at(mode), 0) ? period() - first_edge : period();
      // Bit 15 says that the first edge falls.
      drive(i, (position >= first_edge && position < second_edge) != bit(compares_[i], 15));
      for (const uint32_t edge : {first_edge, second_edge})
        if (edge > position) next = std::min(next, edge);
    }
    timer_.fire_at(ticks_.time_of(period_start_ + next));
  }

  void drive(unsigned channel, std::optional<bool> level) {
    if (const std::optional<unsigned> pin = Chip::selected_pin(at(psel + (4 * channel))))
      chip_.take_pin(*pin, level);
  }

  void halt() {
    reset_state();
    signal(stopped);
  }

  void reset_state() override {
    timer_.cancel();
    playing_ = stopping_ = false;
    for (unsigned i = 0; i < channel_count; ++i) drive(i, std::nullopt);
  }

  std::string name_;
  TickCounter ticks_;
  Timer timer_;
  uint64_t period_start_ = 0;
  uint32_t top_ = 3;
  std::array<uint32_t, channel_count> compares_{};
  std::span<uint8_t> values_;
  unsigned sequence_ = 0;
  uint32_t periods_left_ = 0, loops_left_ = 0;
  bool playing_ = false, stopping_ = false, stepped_ = false;
};

class Saadc final : public Peripheral {
 public:
  explicit Saadc(Chip& chip)
      : Peripheral(chip, 7,
                   {{start, calibrate},
                    {status, status},
                    {enable, 0x58c},
                    {resolution, sample_rate},
                    {pointer, amount},
                    // Unlisted registers that the workaround for erratum 212 uses.
                    {0x640, 0x648},
                    {power, power}}),
        conversion_(scheduler_, [this] { finish_scan(); }),
        calibration_(scheduler_, [this] { signal(calibrated); }) {}

 private:
  static constexpr uint32_t start = 0, sample = 4, stop = 8, calibrate = 0xc;
  static constexpr uint32_t started = 0x100, end = 0x104, done = 0x108, result_done = 0x10c,
                            calibrated = 0x110, stopped = 0x114, limit_events = 0x118;
  static constexpr uint32_t status = 0x400, channels = 0x510, negative_input = 4, config = 8, limits = 0xc;
  static constexpr uint32_t resolution = 0x5f0, oversample = 0x5f4, sample_rate = 0x5f8;
  static constexpr uint32_t pointer = 0x62c, max_count = 0x630, amount = 0x634, power = 0xffc;
  static constexpr unsigned channel_count = 8;

  uint32_t setting(unsigned channel, uint32_t name) const { return at(channels + (0x10 * channel) + name); }

  void run_task(uint32_t task) override {
    if (!bit(at(enable), 0)) {
      if (task != stop) throw Violation("SAADC is started while its ENABLE register has it off");
    } else if (task == start) {
      results_ = chip_.dma_buffer("SAADC.RESULT.PTR", at(pointer), 2 * at(max_count));
      stored_ = 0;
      signal(started);
    } else if (task == sample) {
      if (!conversion_.armed()) conversion_.fire_in(scan_time());
    } else if (task == stop) {
      if (!results_.empty()) finish_buffer();
      reset_state();
      signal(stopped);
    } else {
      calibration_.fire_in(100 * microsecond);
    }
  }

  uint32_t read_setting(uint32_t offset) override {
    return offset == status ? flag(conversion_.armed() || calibration_.armed(), 0) : at(offset);
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    store(offset, value);
    if (offset == enable && !bit(value, 0)) reset_state();
    if (offset == power && !bit(value, 0)) reset();
  }

  Time scan_time() const {
    static constexpr std::array<Time, 8> acquisition{3, 5, 10, 15, 20, 40, 40, 40};
    Time total = 0;
    for (unsigned i = 0; i < channel_count; ++i)
      if (setting(i, 0) != 0)
        total += (acquisition[bits(setting(i, config), 18, 16)] + 2)
                 << (bit(setting(i, config), 24) ? at(oversample) : 0);
    return total * microsecond;
  }

  double input_volts(uint32_t selection) const {
    static constexpr std::array<unsigned, 8> analog_pins{2, 3, 4, 5, 28, 29, 30, 31};
    if (selection == 0) return 0;
    if (selection <= analog_pins.size()) return chip_.pins.volts(analog_pins[selection - 1]);
    return selection == 9 ? supply_volts : supply_volts / 5;
  }

  int convert(unsigned channel) const {
    static constexpr std::array gains{1.0 / 6, 1.0 / 5, 1.0 / 4, 1.0 / 3, 1.0 / 2, 1.0, 2.0, 4.0};
    const uint32_t options = setting(channel, config);
    const bool differential = bit(options, 20);
    const double volts =
        input_volts(setting(channel, 0)) - (differential ? input_volts(setting(channel, negative_input)) : 0);
    const double reference = bit(options, 12) ? supply_volts / 4 : 0.6;
    const int full_scale = (differential ? 128 : 256) << (2 * bits(at(resolution), 1, 0));
    return std::clamp(
        static_cast<int>(std::lround(volts * gains[bits(options, 10, 8)] / reference * full_scale)),
        -full_scale, full_scale - 1);
  }

  void finish_scan() {
    ++scans_;
    for (unsigned i = 0; i < channel_count; ++i) {
      if (setting(i, 0) == 0) continue;
      signal(done);
      // Without a burst, oversampling takes one SAMPLE task for each of its samples.
      if (bit(setting(i, config), 24) || scans_ % (1U << at(oversample)) == 0) deliver(i, convert(i));
    }
    if (bit(at(sample_rate), 12))
      conversion_.fire_in(
          Rate{.hertz = peripheral_hertz}.duration_of(std::max(bits(at(sample_rate), 10, 0), 80U)));
  }

  void deliver(unsigned channel, int result) {
    signal(result_done);
    if (result > static_cast<int16_t>(setting(channel, limits) >> 16)) signal(limit_events + (8 * channel));
    if (result < static_cast<int16_t>(setting(channel, limits))) signal(limit_events + (8 * channel) + 4);
    if (results_.empty()) return;
    results_[0] = result;
    results_[1] = result >> 8;
    results_ = results_.subspan(2);
    ++stored_;
    if (results_.empty()) finish_buffer();
  }

  void finish_buffer() {
    at(amount) = stored_;
    signal(end);
  }

  void reset_state() override {
    conversion_.cancel();
    calibration_.cancel();
    results_ = {};
    scans_ = 0;
  }

  Timer conversion_, calibration_;
  std::span<uint8_t> results_;
  uint32_t stored_ = 0, scans_ = 0;
};

}  // namespace

void add_pwms_and_adc(Chip& chip) {
  unsigned index = 0;
  for (const unsigned id : {28, 33, 34, 45}) chip.add<Pwm>(chip, id, index++);
  chip.add<Saadc>(chip);
}

}  // namespace vole::sim::nrf52840
