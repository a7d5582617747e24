// I2C, as the bus's only controller, with addresses of 7 bits.
#pragma once

#include "drivers/pin.h"
#include "drivers/transfer.h"

namespace vole {

struct I2cConfig {
  uint32_t frequency = 100'000;
  Pin sda;
  Pin scl;
};

struct I2cBus {
  Gate gate;
  I2cConfig config{0, {0}, {0}};  // The frequency is 0 until it is configured.
};

inline I2cBus i2c_buses[chip::i2c_count];

struct I2cTransfer;

// Each chip provides these, as drivers/transfer.h describes. A transfer has at least one byte.
namespace chip {

Error configure_i2c(uint8_t bus, const I2cConfig& config);
void begin_i2c(I2cTransfer& transfer);
bool advance_i2c(I2cTransfer& transfer);
void arm_i2c(const I2cTransfer& transfer);
// Lets go of the lines and the buffers, whatever the state of the bus. configure_i2c follows.
void stop_i2c(uint8_t bus);

}  // namespace chip

struct I2cTransfer : BasicSteps {
  uint8_t bus;
  uint16_t address;
  Bytes out;
  Buffer in;
  size_t received = 0;
  uint8_t probe = 0;

  [[nodiscard]] Gate& gate() const { return i2c_buses[bus].gate; }
  void begin();
  bool advance() { return chip::advance_i2c(*this); }
  void arm() const { chip::arm_i2c(*this); }
  void abort() const;
  // Sensors hold the clock low while they measure, some for 150 ms. DMA shows no progress before its end.
  [[nodiscard]] Duration patience() const {
    return nanoseconds(250'000'000 + (static_cast<int64_t>(out.size + in.size) << 17));
  }
};

struct I2c {
  uint8_t index;

  [[nodiscard]] Error configure(const I2cConfig& config) const;

  // Writes `out`, then fills `in` after a repeated start. With neither, it finds out whether the device is
  // there, by reading a byte.
  Transfer<I2cTransfer> transfer(uint16_t address, Bytes out, Buffer in = {}) const {
    return Transfer(I2cTransfer{{}, index, address, out, in});
  }
};

// vole::i2c<0>. A bus that the chip lacks does not compile.
template <uint8_t index>
  requires(index < chip::i2c_count)
inline constexpr I2c i2c{index};

}  // namespace vole
