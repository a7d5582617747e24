// What all of the nRF52840's drivers share.
#pragma once

#include <stdint.h>

#include <register.h>

namespace vole::nrf52840 {

template <typename Task>
[[gnu::always_inline]] inline void trigger(Task task) {
  task.write_word(1);
}

// Writes are buffered. Without the read, a handler could return before its event is clear, and run again.
template <typename Event>
[[gnu::always_inline]] inline void clear_event(Event event) {
  event.write_word(0);
  event.read();
}

// Whether the event has come. Clears it.
template <typename Event>
[[gnu::always_inline]] inline bool take_event(Event event) {
  if (event.read() == 0) return false;
  clear_event(event);
  return true;
}

// For handlers: turns off every interrupt of a peripheral.
template <typename Block>
[[gnu::always_inline]] inline void silence(Block block) {
  block.intenclr().write_word(~0U);
  block.intenclr().read();
}

// A peripheral's interrupt follows from its address.
constexpr int interrupt_of(uintptr_t address) { return static_cast<int>(address >> 12 & 0x3F); }

// For a PSEL register.
constexpr uint32_t select_pin(uint8_t pin) { return pin < 48 ? pin : ~0U; }

inline uint32_t address_of(const volatile void* memory) { return reinterpret_cast<uintptr_t>(memory); }

// A line of I2C: pulled up, and only ever driven low.
void make_open_drain(uint8_t pin);

// Starts the 32 kHz clock, which takes 0.6 ms the first time.
void start_slow_clock();

}  // namespace vole::nrf52840

// Start-up starts the 32 kHz clock for programs that will need it.
extern "C" {
inline bool vole_uses_slow_clock = false;
}

// What the portable drivers need to know.
namespace vole::chip {

inline constexpr int interrupt_count = 48;
inline constexpr uint8_t pin_count = 48;
inline constexpr uint8_t uart_count = 2;
inline constexpr uint8_t i2c_count = 2;
inline constexpr uint8_t spi_count = 3;
inline constexpr uint8_t pwm_count = 4;
inline constexpr uint32_t flash_write_size = 4;
inline constexpr uint32_t device_id_size = 8;
inline constexpr bool has_usb = false;
inline constexpr bool has_secure_random = true;
inline constexpr bool adc_is_quick = false;

}  // namespace vole::chip
