// The ADC.

#include <algorithm>

#include "sim/bl602/chip.h"

namespace vole::sim::bl602 {
namespace {

// Its settings are among the always-on registers, and its results come through a FIFO in GPIP.
class AdcResults final : public PresetDevice {
 public:
  explicit AdcResults(Chip& chip) : PresetDevice(chip, 0x40002000, 0x1000, {{config, data}}) {}

  uint32_t read(uint32_t offset) override {
    if (offset == config)
      return at(config) | flag(!results_.empty(), 2) | flag(results_.full(), 3) | (results_.size() << 16);
    at(config) |= flag(results_.empty(), 6);
    const uint32_t result = results_.pop();
    update();
    return result;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset != config) return;
    if (bit(value, 1)) results_.clear();
    at(config) = (value & 0xc07701) | (at(config) & 0x70 & ~(value >> 4));
    update();
  }

  void deliver(uint32_t result) {
    at(config) |= flag(true, 4) | flag(!results_.push(result), 5);
    update();
  }

 private:
  static constexpr uint32_t config = 0, data = 4;

  void update() {
    const unsigned threshold = std::array{1U, 4U, 8U, 16U}[bits(at(config), 23, 22)];
    chip_.hart.set_interrupt_line(41, (bits(at(config), 6, 4) & ~bits(at(config), 14, 12)) != 0);
    chip_.set_dma_request(22, bit(at(config), 0) && results_.size() >= threshold);
  }
  void on_reset() override {
    results_.clear();
    update();
  }

  Fifo<32> results_;
};

class Adc final : public PresetDevice {
 public:
  Adc(Chip& chip, AdcResults& results)
      : PresetDevice(chip, 0x4000f900, 0x100, {{0, 0x38}}),
        results_(results),
        timer_(scheduler_, [this] { convert(); }) {}

  void write(uint32_t offset, uint32_t value) override {
    const bool was_converting = converting();
    store(offset, value);
    if (converting() == was_converting) return;
    position_ = 0;
    timer_.fire_in(converting() ? conversion_time() : never);
  }

 private:
  static constexpr uint32_t command = 0xc, config1 = 0x10, config2 = 0x14, scan_positive = 0x18,
                            scan_negative = 0x20;

  bool converting() const { return bits(at(command), 2, 0) == 3; }
  // A microsecond for each of the samples that the resolution averages, whatever the clock.
  Time conversion_time() const {
    return microsecond * std::array{1, 16, 64, 128, 256, 256, 256, 256}[bits(at(config1), 4, 2)];
  }

  double volts(unsigned channel) const {
    static constexpr std::array<unsigned, 12> pins{12, 4, 14, 13, 5, 6, 9, 9, 10, 10, 11, 15};
    constexpr unsigned thermometer = 14, half_supply = 18, ground = 23;
    if (channel < pins.size()) return chip_.pins.volts(pins[channel]);
    // It is always 25 degrees. The diode's two currents differ by 7.753 counts a degree, from an untrimmed
    // 2,042.
    if (channel == thermometer && bit(at(config2), 6))
      return 0.7 + (bit(at(config2), 31) ? (2042 + (25 * 7.753)) * 2.0 / 0x10000 : 0);
    if (channel != half_supply && channel != ground)
      chip_.warn("the ADC's input " + std::to_string(channel) + " is not modelled");
    return channel == half_supply ? supply_volts / 2 : 0;
  }

  void convert() {
    const bool scans = bit(at(config1), 25);
    const auto scanned = [this](uint32_t list) {
      return (at(list + (4 * (position_ / 6))) >> (5 * (position_ % 6))) & 0x1f;
    };
    const unsigned positive = scans ? scanned(scan_positive) : bits(at(command), 12, 8);
    const unsigned negative = scans ? scanned(scan_negative) : bits(at(command), 7, 3);
    const double reference = bit(at(config2), 3) ? 2.0 : 3.2;
    const double level =
        bit(at(config2), 2)
            ? std::clamp((volts(positive) - volts(negative)) / reference * 0x8000, -32768.0, 32767.0)
            : std::min(volts(positive) / reference * 0x10000, 65535.0);
    results_.deliver((positive << 21) | (negative << 16) | (static_cast<int>(level) & 0xffff));
    position_ = scans ? (position_ + 1) % (bits(at(config1), 24, 21) + 1) : 0;
    if (position_ != 0 || bit(at(config1), 1)) timer_.fire_in(conversion_time());
  }

  void on_reset() override { timer_.cancel(); }

  AdcResults& results_;
  Timer timer_;
  unsigned position_ = 0;
};

}  // namespace

void add_adc(Chip& chip) {
  auto& results = chip.add<AdcResults>(chip);
  chip.global->attach(Block::gpip, results);
  chip.add<Adc>(chip, results);
}

}  // namespace vole::sim::bl602
