// SPIM and TWIM. Those with the same number are one peripheral, and ENABLE says which of the two it is.

#include <algorithm>

#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

constexpr uint32_t start_rx = 0, start_tx = 8, start = 0x10, stop = 0x14, suspend = 0x1c, resume = 0x20;
constexpr uint32_t stopped = 0x104, end_rx = 0x110, end = 0x118, end_tx = 0x120, error = 0x124,
                   suspended = 0x148;
constexpr uint32_t started = 0x14c, tx_started = 0x150, last_rx = 0x15c, last_tx = 0x160;
constexpr uint32_t error_source = 0x4c4, psel_clock = 0x508, psel_data = 0x50c, psel_miso = 0x510,
                   frequency = 0x524;
constexpr uint32_t rx_buffer = 0x534, tx_buffer = 0x544, max_count = 4, amount = 8, list = 0xc;
constexpr uint32_t address = 0x588, over_read = 0x5c0;
constexpr uint32_t as_twim = 6, as_spim = 7;

class SerialMaster final : public Peripheral {
 public:
  SerialMaster(Chip& chip, unsigned id, unsigned index)
      : Peripheral(chip, id,
                   {{start_rx, resume},
                    {0x400, 0x400},
                    {error_source, error_source},
                    {enable, 0x514},
                    {frequency, frequency},
                    {rx_buffer, 0x570},
                    {address, address},
                    {over_read, over_read}}),
        index_(index),
        timer_(scheduler_, [this] { at(enable) == as_spim ? exchange_byte() : finish_step(); }) {
    chip.pins.on_outside_change([this] {
      if (at(enable) == as_twim) advance();
    });
  }

 private:
  enum class Step : uint8_t { none, addressing, data, stopping };

  std::string name() const { return (at(enable) == as_twim ? "TWIM" : "SPIM") + std::to_string(index_); }
  bool connected(uint32_t psel) const { return Chip::selected_pin(at(psel)).has_value(); }

  Time bit_times(unsigned count) const {
    if (index_ == 3 && (at(frequency) == 0x0a000000 || at(frequency) == 0x14000000))
      return Rate{.hertz = peripheral_hertz * (at(frequency) / 0x0a000000)}.duration_of(count);
    return Rate{.hertz = peripheral_hertz * (at(frequency) >> 16), .divisor = 1U << 16}.duration_of(count);
  }

  std::span<uint8_t> latch(uint32_t buffer) {
    const std::span<uint8_t> bytes = chip_.dma_buffer(
        name() + (buffer == rx_buffer ? ".RXD.PTR" : ".TXD.PTR"), at(buffer), at(buffer + max_count));
    if (at(buffer + list) == 1) at(buffer) += bytes.size();
    return bytes;
  }

  void run_task(uint32_t task) override {
    if (at(enable) == as_spim)
      run_spi_task(task);
    else if (at(enable) == as_twim)
      run_twi_task(task);
    else if (at(enable) == 0 && task <= start)
      throw Violation(machine_.registers().describe(base() + task) +
                      " is triggered while ENABLE has the peripheral off");
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == enable && value != at(enable)) {
      reset_state();
      if (value != 0 && value != as_spim && (value != as_twim || index_ > 1))
        chip_.warn("of the SPI and TWI peripherals only SPIM and TWIM are modelled");
    }
    store(offset, value);
  }

  void reset_state() override {
    timer_.cancel();
    step_ = Step::none;
    next_start_.reset();
    holds_bus_ = addressed_ = wants_stop_ = wants_suspend_ = suspended_ = false;
  }

  void run_spi_task(uint32_t task) {
    if (task == start) {
      incoming_ = latch(rx_buffer);
      outgoing_ = latch(tx_buffer);
      done_ = 0;
      wants_stop_ = false;
      timer_.fire_in(bit_times(8));
      signal(started);
    } else if (task == stop) {
      wants_stop_ = true;
      if (!timer_.armed()) signal(stopped);
    } else {
      chip_.warn("suspending SPIM is not modelled");
    }
  }

  void exchange_byte() {
    const uint8_t sent = done_ < outgoing_.size() ? outgoing_[done_] : at(over_read);
    const bool wired_back = chip_.options.spi_loopback && connected(psel_data) && connected(psel_miso);
    const uint8_t idle = chip_.pins.level(Chip::selected_pin(at(psel_miso)).value_or(gpio_count)) ? 0xff : 0;
    if (done_ < incoming_.size()) incoming_[done_] = wired_back ? sent : idle;
    if (++done_ < std::max(incoming_.size(), outgoing_.size()) && !wants_stop_) {
      timer_.fire_in(bit_times(8));
      return;
    }
    at(rx_buffer + amount) = std::min(done_, incoming_.size());
    at(tx_buffer + amount) = std::min(done_, outgoing_.size());
    for (const uint32_t event : {end_rx, end_tx, wants_stop_ ? stopped : end}) signal(event);
    if (!wants_stop_ && has_shortcut(17)) run_spi_task(start);
  }

  // Tasks take effect between bytes.
  void run_twi_task(uint32_t task) {
    if (task == start_rx || task == start_tx) {
      next_start_ = task;
      (task == start_rx ? next_incoming_ : next_outgoing_) = latch(task == start_rx ? rx_buffer : tx_buffer);
      signal(task == start_rx ? started : tx_started);
    }
    if (task == stop) wants_stop_ = true;
    if (task == suspend) wants_suspend_ = true;
    if (task == resume) suspended_ = false;
    advance();
  }

  void begin(Step step, unsigned bit_count) {
    step_ = step;
    timer_.fire_in(bit_times(bit_count));
  }

  bool bus_stuck() const {
    return std::ranges::any_of(std::array{psel_clock, psel_data}, [&](uint32_t psel) {
      return chip_.pins.held_low_outside(Chip::selected_pin(at(psel)).value_or(gpio_count));
    });
  }

  // With a line held low nothing moves, not even a STOP: firmware has to disable the peripheral.
  void advance() {
    if (step_ != Step::none || suspended_ || bus_stuck()) return;
    if (wants_stop_) {
      begin(Step::stopping, 1);
    } else if (holds_bus_ && std::exchange(wants_suspend_, false)) {
      suspended_ = true;
      signal(suspended);
    } else if (next_start_) {
      reading_ = *std::exchange(next_start_, std::nullopt) == start_rx;
      (reading_ ? incoming_ : outgoing_) = reading_ ? next_incoming_ : next_outgoing_;
      at((reading_ ? rx_buffer : tx_buffer) + amount) = done_ = 0;
      holds_bus_ = true;
      begin(Step::addressing, 10);
    } else if (const size_t size = (reading_ ? incoming_ : outgoing_).size(); addressed_ && done_ < size) {
      begin(Step::data, 9);
      if (done_ + 1 == size) announce_last_byte();
    }
  }

  // An empty transfer has no last byte, so no shortcut ends it.
  void announce_last_byte() {
    const unsigned first_shortcut = reading_ ? 10 : 7;
    signal(reading_ ? last_rx : last_tx);
    if (has_shortcut(first_shortcut)) run_twi_task(reading_ ? start_tx : start_rx);
    if (has_shortcut(first_shortcut + 1)) run_twi_task(suspend);
    if (has_shortcut(first_shortcut + 2)) run_twi_task(stop);
  }

  void finish_step() {
    const Step step = std::exchange(step_, Step::none);
    if (step == Step::addressing) {
      addressed_ = connected(psel_clock) && connected(psel_data) && chip_.i2c.start(at(address));
      if (!addressed_) {
        at(error_source) |= 2;  // ANACK
        signal(error);
      }
    } else if (step == Step::data) {
      if (reading_)
        incoming_[done_] = chip_.i2c.read();
      else
        chip_.i2c.write(outgoing_[done_]);
      at((reading_ ? rx_buffer : tx_buffer) + amount) = ++done_;
    } else {
      reset_state();
      signal(stopped);
    }
    advance();
  }

  unsigned index_;
  Timer timer_;
  std::span<uint8_t> incoming_, outgoing_, next_incoming_, next_outgoing_;
  size_t done_ = 0;
  Step step_ = Step::none;
  std::optional<uint32_t> next_start_;
  bool reading_ = false, holds_bus_ = false, addressed_ = false;
  bool wants_stop_ = false, wants_suspend_ = false, suspended_ = false;
};

}  // namespace

void add_serial_masters(Chip& chip) {
  unsigned index = 0;
  for (const unsigned id : {3, 4, 35, 47}) chip.add<SerialMaster>(chip, id, index++);
}

}  // namespace vole::sim::nrf52840
