// The SSI (4.10), through which code runs from flash and commands reach the flash chip.

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

// Only chip select's override matters among the flash pins.
class QspiPins final : public Device {
 public:
  explicit QspiPins(Chip& chip) : Device(chip, 0x40018000, 0x1000, {{0, 0x2c}}), chip_(chip) {}

  bool select_forced() const { return bit(at(select_control), 9); }
  bool select_forced_high() const { return bits(at(select_control), 9, 8) == 3; }

  void write(uint32_t offset, uint32_t value) override {
    const bool was_low = select_forced() && !select_forced_high();
    store(offset, value);
    if (was_low && bits(at(select_control), 9, 8) != 2) chip_.flash.end_command();
    chip_.forget_pages();
  }

 private:
  static constexpr uint32_t select_control = 0xc;
  Chip& chip_;
};

// A transfer takes no time. Unless chip select is forced, a command ends when firmware next asks whether
// the SSI is busy, which stands for its FIFO running dry.
class Ssi final : public Device {
 public:
  Ssi(Chip& chip, const QspiPins& pins)
      : Device(chip, 0x18000000, 0x100, {{0, sr}, {0x48, 0x48}, {0x58, dr0}, {0xf0, 0xf8}}),
        chip_(chip),
        pins_(pins) {}

  const char* xip_obstacle() const {
    if (chip_.flash.busy()) return "flash is being written";
    if (chip_.in_reset(Block::io_qspi) || chip_.in_reset(Block::pads_qspi))
      return "RESETS holds the flash pins in reset";
    if (!bit(at(ssienr), 0) || !reads_words())
      return "the SSI is not set up to execute in place, as when flash is being written";
    return pins_.select_forced() ? "the flash's chip select is forced, as it is until flash_flush_cache"
                                 : nullptr;
  }

  uint32_t read(uint32_t offset) override {
    switch (offset) {
      case rxflr: return received_.size();
      case sr:
        if (!pins_.select_forced()) chip_.flash.end_command();
        return flag(true, 1) | flag(true, 2) | flag(!received_.empty(), 3) | flag(received_.full(), 4);
      case dr0: return received_.pop();
      default: return at(offset);
    }
  }

  void write(uint32_t offset, uint32_t value) override {
    const bool enabled = bit(at(ssienr), 0);
    if (offset == dr0) {
      if (enabled) transfer(value);
      return;
    }
    if (enabled && (offset == ctrlr0 || offset == ctrlr1 || offset == baudr || offset == spi_ctrlr0))
      throw Violation(machine_.registers().describe(base() + offset) +
                      " is written while the SSI is enabled, which ignores it");
    store(offset, value);
    if (offset != ssienr) return;
    received_.clear();
    chip_.forget_pages();
  }

 private:
  static constexpr uint32_t ctrlr0 = 0, ctrlr1 = 4, ssienr = 8, baudr = 0x14, rxflr = 0x24, sr = 0x28,
                            dr0 = 0x60;
  static constexpr uint32_t spi_ctrlr0 = 0xf4;

  bool reads_words() const { return bits(at(ctrlr0), 9, 8) == 3 && bits(at(ctrlr0), 20, 16) == 31; }

  void transfer(uint32_t value) {
    // boot2 makes one read by hand to put the flash in its continuous mode, which changes nothing here.
    if (reads_words()) return;
    if (bits(at(ctrlr0), 20, 16) != 7) machine_.warn("SSI frames of other than 8 bits are not modelled");
    const uint8_t reply = pins_.select_forced_high() ? 0xff : chip_.flash.transfer(value);
    if (bits(at(ctrlr0), 9, 8) != 1) received_.push(reply);
  }

  Chip& chip_;
  const QspiPins& pins_;
  Fifo<16> received_;
};

}  // namespace

void add_flash_interface(Chip& chip) {
  auto& pins = chip.add<QspiPins>(chip);
  chip.attach(Block::io_qspi, pins);
  chip.attach(Block::pads_qspi, chip.add_passive(0x40020000, 0x1000, {{0, 0x18}}));
  chip.xip_obstacle = [&ssi = chip.add<Ssi>(chip, pins)] { return ssi.xip_obstacle(); };
  chip.add_passive(0x14000000, 0x1000, {{0, 8}});  // There is no cache to switch or flush.
}

}  // namespace vole::sim::rp2040
