// Pulse-width modulation (4.5) and the analogue-to-digital converter (4.9).

#include <algorithm>

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

class Pwm final : public Device {
 public:
  explicit Pwm(Chip& chip) : Device(chip, 0x40050000, 0x1000, {{0, ints}}), chip_(chip) {
    for (unsigned i = 0; i < slice_count; ++i)
      slices_.push_back(std::make_unique<Slice>(scheduler_, [this, i] { update(i); }));
  }

  uint32_t read(uint32_t offset) override {
    return offset < en && offset % stride == ctr ? counter(offset / stride) : at(offset);
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == en) {
      for (unsigned i = 0; i < slice_count; ++i) write(stride * i, merge_bits(at(stride * i), value >> i, 1));
      return;
    }
    if (offset > en) {
      store(offset, value);
      update_interrupt();
      return;
    }
    const unsigned index = offset / stride;
    if (offset % stride == csr && bits(value, 7, 4) != 0)
      chip_.warn("PWM that counts its B pin, or shifts its phase, is not modelled");
    store(offset, offset % stride == csr ? value & 0x3f : value);
    if (offset % stride == ctr) {
      slices_[index]->ticks.set_count(value & 0xffff);
      slices_[index]->period_start = 0;
    }
    update(index);
  }

  void clock_changed() override {
    for (unsigned i = 0; i < slice_count; ++i) update(i);
  }

 private:
  static constexpr unsigned slice_count = 8;
  static constexpr uint32_t stride = 0x14, csr = 0, div = 4, ctr = 8, cc = 0xc, top = 0x10;
  static constexpr uint32_t en = 0xa0, intr = 0xa4, inte = 0xa8, intf = 0xac, ints = 0xb0;

  struct Slice {
    Slice(Scheduler& scheduler, std::function<void()> action)
        : ticks(scheduler), timer(scheduler, std::move(action)) {}
    TickCounter ticks;
    Timer timer;
    uint64_t period_start = 0;
    // CC and TOP take effect at a wrap, or at once while the slice is stopped.
    uint32_t compare = 0;
    uint32_t steps = 0x10000;
  };

  bool counts_both_ways(unsigned index) const { return bit(at(stride * index), 1); }
  uint32_t period(unsigned index) const { return slices_[index]->steps * (counts_both_ways(index) ? 2 : 1); }
  uint32_t position(unsigned index) const {
    return (slices_[index]->ticks.count() - slices_[index]->period_start) % period(index);
  }
  uint32_t counter(unsigned index) const {
    return position(index) < slices_[index]->steps ? position(index) : period(index) - 1 - position(index);
  }

  void update(unsigned index) {
    Slice& slice = *slices_[index];
    const uint32_t registers = stride * index;
    const bool wrapped = slice.ticks.count() - slice.period_start >= period(index);
    if (wrapped) {
      slice.period_start = slice.ticks.count() - position(index);
      set_bit(at(intr), index, true);
      chip_.pulse_dma_request(24 + index);
    }
    if (wrapped || !slice.ticks.rate().running()) {
      slice.compare = at(registers + cc);
      slice.steps = at(registers + top) + 1;
    }
    const bool runs = bit(at(registers), 0) && bits(at(registers), 5, 4) == 0;
    const uint32_t sixteenths = at(registers + div) < 16 ? at(registers + div) + 4096 : at(registers + div);
    slice.ticks.set_rate({.hertz = runs ? 16 * chip_.clocks.sys : 0, .divisor = sixteenths});
    set_bit(at(en), index, bit(at(registers), 0));

    uint32_t next = period(index);
    for (unsigned channel = 0; channel < 2; ++channel) {
      const uint32_t level = std::min((slice.compare >> (16 * channel)) & 0xffff, slice.steps);
      set_bit(outputs_, (2 * index) + channel, (counter(index) < level) != bit(at(registers), 2 + channel));
      for (const uint32_t edge : {level, counts_both_ways(index) ? period(index) - level : 0})
        if (edge > position(index)) next = std::min(next, edge);
    }
    slice.timer.fire_at(slice.ticks.time_of(slice.period_start + next));
    chip_.mux->set_outputs(Function::pwm, outputs_ * 0x10001, ~0U);
    update_interrupt();
  }

  void update_interrupt() {
    at(ints) = (at(intr) & at(inte)) | at(intf);
    chip_.set_interrupt(4, at(ints) != 0);
  }

  void on_reset() override {
    for (const auto& slice : slices_) {
      slice->ticks.set_rate({});
      slice->ticks.set_count(0);
      slice->period_start = 0;
    }
    clock_changed();
  }

  Chip& chip_;
  std::vector<std::unique_ptr<Slice>> slices_;
  uint32_t outputs_ = 0;
};

class Adc final : public Device {
 public:
  explicit Adc(Chip& chip)
      : Device(chip, 0x4004c000, 0x1000, {{cs, ints}}),
        chip_(chip),
        conversion_(scheduler_, [this] { finish_conversion(); }) {}

  uint32_t read(uint32_t offset) override {
    if (offset == cs) return at(cs) | flag(bit(at(cs), 0) && !conversion_.armed(), 8);
    if (offset == fcs)
      return at(fcs) | flag(samples_.empty(), 8) | flag(samples_.full(), 9) | (samples_.size() << 16);
    if (offset != fifo) return at(offset);
    at(fcs) |= flag(samples_.empty(), 10);
    const uint32_t sample = samples_.pop();
    update();
    return sample;
  }

  void write(uint32_t offset, uint32_t value) override {
    store(offset, offset == cs ? value & ~4U : value);
    if (offset == cs && bits(value, 3, 2) != 0 && !conversion_.armed()) start_conversion(0);
    if (!bit(at(cs), 0)) conversion_.cancel();
    update();
  }

 private:
  static constexpr uint32_t cs = 0, result = 4, fcs = 8, fifo = 0xc, div = 0x10, intr = 0x14, inte = 0x18,
                            intf = 0x1c, ints = 0x20;
  static constexpr unsigned first_pin = 26, temperature_input = 4, input_count = 5;

  // The interval is in 256ths of a cycle, and a conversion takes 96 cycles.
  void start_conversion(uint64_t interval) {
    conversion_.fire_in(
        Rate{.hertz = 256 * chip_.clocks.adc}.duration_of(std::max(interval, uint64_t{96} * 256)));
  }

  void finish_conversion() {
    constexpr double volts_at_27_celsius = 0.706;
    unsigned input = bits(at(cs), 14, 12);
    double volts = input < temperature_input ? chip_.pins.volts(first_pin + input) : 0;
    if (input == temperature_input && bit(at(cs), 1)) volts = volts_at_27_celsius;
    at(result) = std::min(static_cast<uint32_t>(volts / supply_volts * 4096), 4095U);
    if (bit(at(fcs), 0) && !samples_.push(at(result) >> (bit(at(fcs), 1) ? 4 : 0))) at(fcs) |= flag(true, 11);
    if (const uint32_t rotation = bits(at(cs), 20, 16); rotation != 0) {
      do input = (input + 1) % input_count;
      while (!bit(rotation, input));
      at(cs) = merge_bits(at(cs), input << 12, 0x7000);
    }
    if (bit(at(cs), 3)) start_conversion(at(div) + 256);
    update();
  }

  void update() {
    const bool reached = !samples_.empty() && samples_.size() >= bits(at(fcs), 27, 24);
    at(intr) = flag(reached, 0);
    at(ints) = (at(intr) & at(inte)) | at(intf);
    chip_.set_interrupt(22, at(ints) != 0);
    chip_.set_dma_request(36, bit(at(fcs), 3) && reached);
  }

  void on_reset() override {
    conversion_.cancel();
    samples_.clear();
    update();
  }

  Chip& chip_;
  Timer conversion_;
  Fifo<4> samples_;
};

}  // namespace

void add_pwm_and_adc(Chip& chip) {
  chip.attach(Block::pwm, chip.add<Pwm>(chip));
  chip.attach(Block::adc, chip.add<Adc>(chip));
}

}  // namespace vole::sim::rp2040
