// What all of the RP2040's drivers share.
#pragma once

#include <stdint.h>

#include <register.h>

namespace vole::rp2040 {

inline constexpr uint32_t crystal_hz = 12'000'000;
inline constexpr uint32_t system_hz = 125'000'000;  // Also the clock of the UARTs and SPIs.

// Every block but SIO and the cores' own has each register three more times, to change bits atomically.
template <typename Tag, typename Word, Access access>
[[gnu::always_inline]] constexpr Register<Tag, Word, access> set_alias(Register<Tag, Word, access> original) {
  return {original.address + 0x2000};
}

template <typename Tag, typename Word, Access access>
[[gnu::always_inline]] constexpr Register<Tag, Word, access> clear_alias(
    Register<Tag, Word, access> original) {
  return {original.address + 0x3000};
}

// Takes blocks out of reset, as bits of RESETS.RESET, and waits until they answer. Their clocks must run.
void release_from_reset(uint32_t blocks);

// Puts blocks back into their state at power-on.
void reset_blocks(uint32_t blocks);

// What a pin is connected to. The numbers are the same for all pins.
enum class Function : uint8_t { spi = 1, uart, i2c, pwm, sio, pio0, pio1, none = 31 };
enum class Pull : uint8_t { none, down, up };
void connect_pin(uint8_t pin, Function function, Pull pull = Pull::none);

// SPI has the last four DMA channels, and DMA_IRQ_1. Programs may use the rest.
inline constexpr uint32_t first_spi_channel = 8;
bool spi_dma_busy();

}  // namespace vole::rp2040

// What the portable drivers need to know.
namespace vole::chip {

inline constexpr int interrupt_count = 32;
inline constexpr uint8_t pin_count = 30;
inline constexpr uint8_t uart_count = 2;
inline constexpr uint8_t i2c_count = 2;
inline constexpr uint8_t spi_count = 2;
inline constexpr uint8_t pwm_count = 8;
inline constexpr uint32_t flash_write_size = 256;
inline constexpr uint32_t device_id_size = 8;
inline constexpr bool has_usb = true;
inline constexpr bool has_secure_random = false;
inline constexpr bool adc_is_quick = true;

}  // namespace vole::chip
