// What all of the BL602's drivers share.
#pragma once

#include <stdint.h>

#include <register.h>

namespace vole::bl602 {

// The ROM or the vendor's boot2 has set these as the boot header says: 160 and 80 MHz with Vole's.
uint32_t core_hz();
uint32_t bus_hz();

// A peripheral's bit in CGEN_CFG1, which gates its bus clock.
enum class Clocked : uint8_t { adc = 2, security = 4, uart0 = 16, uart1, spi, i2c, pwm, timer };
void start_clock_of(Clocked peripheral);

enum class Function : uint8_t { spi = 4, i2c = 6, uart, pwm, analog = 10, gpio };
enum class Pull : uint8_t { none, up, down };
void connect_pin(uint8_t pin, Function function, Pull pull = Pull::none);

// Code is fetched from RAM at other addresses than data. The function must not call others.
template <typename Signature>
Signature* in_code_ram(Signature* function) {
  uintptr_t address = reinterpret_cast<uintptr_t>(function) - 0x20000000;
  asm("" : "+r"(address));
  return reinterpret_cast<Signature*>(address);
}

}  // namespace vole::bl602

// What the portable drivers need to know.
namespace vole::chip {

inline constexpr int interrupt_count = 80;
inline constexpr uint8_t pin_count = 23;
inline constexpr uint8_t uart_count = 2;
inline constexpr uint8_t i2c_count = 1;
inline constexpr uint8_t spi_count = 1;
inline constexpr uint8_t pwm_count = 5;
inline constexpr uint32_t flash_write_size = 256;
inline constexpr uint32_t device_id_size = 6;
inline constexpr bool has_usb = false;
inline constexpr bool has_secure_random = true;
inline constexpr bool adc_is_quick = false;

}  // namespace vole::chip
