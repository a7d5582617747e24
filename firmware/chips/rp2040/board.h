// The Raspberry Pi Pico's pins.
#pragma once

#include "drivers/pin.h"

namespace vole::board {

inline constexpr Pin led{25};
inline constexpr Pin uart_tx{0};
inline constexpr Pin uart_rx{1};
inline constexpr Pin i2c_sda{4};
inline constexpr Pin i2c_scl{5};
inline constexpr Pin spi_sck{18};
inline constexpr Pin spi_sdo{19};
inline constexpr Pin spi_sdi{16};
inline constexpr Pin adc{26};

}  // namespace vole::board
