#pragma once

#include <gtest/gtest.h>

#include "sim/board/machine.h"

namespace vole::sim {

// Works a chip's registers as firmware would, with no core running.
class Bench : public testing::Test {
 protected:
  using Writes = std::initializer_list<std::pair<uint32_t, uint32_t>>;

  void power_on(std::unique_ptr<Machine> (*make)(const Options&), const image::Image& image) {
    options.console_output = [this](std::string_view text) { console_ += text; };
    options.i2c_devices = parse_i2c_devices("0x76:0xd0=6061");
    options.spi_loopback = true;
    chip = make(options);
    chip->on_warning = [this](const std::string& text) { warnings += text + "\n"; };
    chip->pins.on_change([this](unsigned pin, bool high) {
      if (pin == watched_pin)
        edges += std::to_string((chip->scheduler.now() - mark_) / microsecond) + (high ? "^ " : "v ");
    });
    chip->load(image);
    chip->boot();
  }

  uint32_t read(uint32_t address) { return chip->read(address, 4, Access::read).value(); }
  void write(Writes writes) {
    for (const auto& [address, value] : writes) ASSERT_TRUE(chip->write(address, 4, value)) << hex(address);
  }
  void wait(Time span) { chip->scheduler.advance_to(chip->scheduler.now() + span); }
  void drive(unsigned pin, std::optional<double> volts) { chip->pins.set_from_outside(pin, volts); }
  // Starts to note the pin's edges, in microseconds from now.
  void watch(unsigned pin) {
    watched_pin = pin;
    mark_ = chip->scheduler.now();
  }
  std::string console() {
    chip->console.flush();
    return console_;
  }
  bool nvic_pending(unsigned interrupt) {
    return bit(chip->cores().front()->read_private(0xe000e200 + (4 * (interrupt / 32)), 4).value(),
               interrupt % 32);
  }

  // Why the run would stop, or nothing.
  std::string violation(Writes writes, Time then_wait = 0) {
    try {
      write(writes);
      wait(then_wait);
    } catch (const Violation& violation) {
      return violation.what();
    }
    return "";
  }
  std::string fetch_violation(uint32_t address) {
    try {
      chip->read(address, 2, Access::fetch);
    } catch (const Violation& violation) {
      return violation.what();
    }
    return "";
  }

  void TearDown() override { EXPECT_EQ(warnings, ""); }

  Options options;
  std::unique_ptr<Machine> chip;
  std::string warnings, edges;
  std::optional<unsigned> watched_pin;

 private:
  std::string console_;
  Time mark_ = 0;
};

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

}  // namespace vole::sim
