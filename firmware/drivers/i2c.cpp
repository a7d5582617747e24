#include "drivers/i2c.h"

namespace vole {
namespace {

// Nothing may drive a line high, so it is let go instead.
void set_line(Pin line, bool high) {
  line.low();
  line.configure(high ? PinMode::input_pull_up : PinMode::output);
  spin_for(microseconds(5));
}

// A device that was cut off in the middle of a byte holds SDA until it has had the rest of its clocks. A
// start and a stop then make it forget the transfer (I2C specification, "Bus clear").
void clear_bus(uint8_t bus) {
  const I2cConfig& config = i2c_buses[bus].config;
  chip::stop_i2c(bus);
  set_line(config.sda, true);
  set_line(config.scl, true);
  for (int clocks = 0; clocks < 9 && !config.sda.get(); ++clocks) {
    set_line(config.scl, false);
    set_line(config.scl, true);
  }
  set_line(config.sda, false);
  set_line(config.sda, true);
  chip::configure_i2c(bus, config);
}

bool is_free(const I2cConfig& config) { return config.sda.get() && config.scl.get(); }

}  // namespace

Error I2c::configure(const I2cConfig& config) const {
  if (index >= chip::i2c_count || config.frequency == 0) return Error::invalid_setting;
  if (!config.sda.exists() || !config.scl.exists() || config.sda == config.scl) return Error::invalid_pin;
  return between_transfers(i2c_buses[index].gate, [&] {
    const Error error = chip::configure_i2c(index, config);
    if (error == Error::none) i2c_buses[index].config = config;
    return error;
  });
}

void I2cTransfer::begin() {
  const I2cConfig& config = i2c_buses[bus].config;
  if (config.frequency == 0) {
    error = Error::not_configured;
    return;
  }
  if (address > 0x7F) {
    error = Error::invalid_setting;
    return;
  }
  // With SDA held low, every byte would seem to be acknowledged and read as zero.
  if (!is_free(config)) clear_bus(bus);
  if (!is_free(config)) {
    error = Error::bus_fault;
    return;
  }
  if (out.size == 0 && in.size == 0) in = {&probe, 1};
  chip::begin_i2c(*this);
}

void I2cTransfer::abort() const { clear_bus(bus); }

}  // namespace vole
