// The console's pins are those of the vendor's board and of the ROM. The LED is a PineCone's blue one, which
// lights at the low level.
#pragma once

#include "drivers/pin.h"

namespace vole::board {

inline constexpr Pin led{11};
inline constexpr Pin uart_tx{16};
inline constexpr Pin uart_rx{7};
inline constexpr Pin i2c_sda{5};
inline constexpr Pin i2c_scl{4};
inline constexpr Pin spi_sck{15};
inline constexpr Pin spi_sdo{1};
inline constexpr Pin spi_sdi{0};
inline constexpr Pin adc{12};

}  // namespace vole::board
