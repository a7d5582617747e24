// The nRF52840-DK's pins. Its LEDs light, and its buttons are pressed, at the low level.
#pragma once

#include "drivers/pin.h"

namespace vole::board {

inline constexpr Pin leds[] = {{13}, {14}, {15}, {16}};
inline constexpr Pin led = leds[0];
inline constexpr Pin buttons[] = {{11}, {12}, {24}, {25}};
inline constexpr Pin uart_tx{6};
inline constexpr Pin uart_rx{8};
inline constexpr Pin i2c_sda{26};
inline constexpr Pin i2c_scl{27};
inline constexpr Pin spi_sck{47};
inline constexpr Pin spi_sdo{45};
inline constexpr Pin spi_sdi{46};
inline constexpr Pin adc{3};

inline constexpr bool has_slow_crystal = true;

}  // namespace vole::board
