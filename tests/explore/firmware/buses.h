// What scenarios do with the board's buses. Each `use` requires that its driver is in working order.
#pragma once

#include "board.h"
#include "drivers/adc.h"
#include "drivers/i2c.h"
#include "drivers/serial.h"
#include "drivers/spi.h"
#include "harness.h"

namespace vole::explore {

inline constexpr Pin input_pin{2};
inline constexpr uint8_t spi_pattern[40] = {0x12, 0x34, 0x56, 0x78};

inline void require_success(Error error) { expect(error == Error::none, "a driver reported an error"); }

inline void configure_i2c() { require_success(i2c<0>.configure({400'000, board::i2c_sda, board::i2c_scl})); }

inline void configure_spi() {
  require_success(spi<0>.configure({1'000'000, board::spi_sck, board::spi_sdo, board::spi_sdi}));
}

inline void configure_uart() {
  require_success(uart<0>.configure({.baud = 1'000'000, .tx = board::uart_tx, .rx = board::uart_rx}));
}

inline void configure_adc() {
  require_success(Adc{board::adc}.configure());
  explore_write(Register::drive_high, board::adc.number);
}

inline void configure_pin() { input_pin.configure(PinMode::input_pull_down); }

inline void use_i2c() {
  const uint8_t first_register[] = {4};
  uint8_t reply[2] = {};
  require_success(block(i2c<0>.transfer(i2c_device_address, first_register, reply)));
  expect(reply[0] == 5 && reply[1] == 6, "I2C read other bytes than the device has");
}

inline void use_spi() {
  const uint8_t out[] = {0xA1, 0xB2, 0xC3};
  uint8_t in[3] = {};
  require_success(block(spi<0>.transfer(out, in)));
  expect(__builtin_memcmp(in, out, sizeof in) == 0, "SPI read other bytes than it sent");
}

inline void use_adc() { expect(block(Adc{board::adc}.read()) > 0xC000, "the ADC read another voltage"); }

inline void use_uart() {
  uint8_t byte = 0;
  explore_write(Register::type, 'z');
  require_success(block(uart<0>.write(text("z"))));
  expect(block(uart<0>.read({&byte, 1})) == 1 && byte == 'z', "the UART read another byte than came");
}

// Requires that no hardware still writes to the buffer of a transfer that was abandoned.
inline void expect_left_alone(Buffer buffer) {
  __builtin_memset(buffer.data, 0xEE, buffer.size);
  block(sleep(beat));
  for (size_t at = 0; at < buffer.size; ++at)
    expect(static_cast<const volatile uint8_t*>(buffer.data)[at] == 0xEE, "an abandoned transfer went on");
}

}  // namespace vole::explore
