// What Go's package machine calls. A wait parks the calling goroutine.
#include "drivers/adc.h"
#include "drivers/device.h"
#include "drivers/flash.h"
#include "drivers/i2c.h"
#include "drivers/pwm.h"
#include "drivers/serial.h"
#include "drivers/spi.h"
#include "drivers/this_board.h"

using namespace vole;

namespace {

template <typename Steps>
[[gnu::always_inline]] inline auto run(const Steps& steps) {
  return Transfer<Steps>::run(steps);
}

}  // namespace

extern "C" {

// In the order of machine's pinRole.
[[gnu::always_inline]] uint8_t vole_board_pin(uint8_t role) {
  using namespace board;
  constexpr Pin pins[] = {uart_tx, uart_rx, i2c_sda, i2c_scl, spi_sck, spi_sdo, spi_sdi};
  return pins[role].number;
}

void vole_pin_configure(uint8_t pin, PinMode mode) { Pin{pin}.configure(mode); }
[[gnu::always_inline]] void vole_pin_set(uint8_t pin, bool high) { Pin{pin}.set(high); }
[[gnu::always_inline]] bool vole_pin_get(uint8_t pin) { return Pin{pin}.get(); }
void vole_pin_wait(uint8_t pin, Edge edge, bool or_level) { park(PinWait(pin, edge, or_level)); }

Error vole_pin_set_interrupt(uint8_t pin, Edge edge, Closure<uint8_t>* callback) {
  const PinHandler call = [](uint8_t changed, void* closure) {
    (*static_cast<Closure<uint8_t>*>(closure))(changed);
  };
  return Pin{pin}.set_interrupt(edge, callback == nullptr ? nullptr : call, callback);
}

Error vole_uart_configure(uint8_t port, uint32_t baud, uint8_t tx, uint8_t rx, uint8_t rts, uint8_t cts,
                          uint8_t data_bits, uint8_t stop_bits, Parity parity) {
  return Uart{{port}}.configure({baud, {tx}, {rx}, data_bits, stop_bits, parity, {rts}, {cts}});
}

Error vole_serial_write(uint8_t index, const uint8_t* bytes, size_t count) {
  SerialPort& port = serial_port(index);
  if (!cannot_wait()) return run(SerialWrite{{}, &port, {bytes, count}});
  port.write_now({bytes, count});
  return Error::none;
}

size_t vole_serial_read(uint8_t port, uint8_t* bytes, size_t count) {
  return Serial{port}.try_read({bytes, count});
}
size_t vole_serial_buffered(uint8_t port) { return Serial{port}.buffered(); }
void vole_serial_wait(uint8_t port) { park(Serial{port}.read({})); }
void vole_serial_flush(uint8_t port) { Serial{port}.flush(); }

bool vole_serial_receive(uint8_t index, uint8_t byte) {
  SerialPort& port = serial_port(index);
  const Lock lock;
  if (port.input.full()) return false;
  port.input.push(byte);
  port.reading.slot.wake_under_lock();
  return true;
}

void vole_usb_start() {
  if constexpr (chip::has_usb) chip::start_usb();
}

uint8_t vole_usb_control_lines() {
  if constexpr (chip::has_usb) return chip::usb_control_lines();
  return 0;
}

void vole_usb_mouse_report(uint8_t buttons, int8_t x, int8_t y, int8_t wheel) {
  if constexpr (chip::has_usb) chip::send_mouse_report(buttons, x, y, wheel);
}

Error vole_i2c_configure(uint8_t bus, uint32_t frequency, uint8_t sda, uint8_t scl) {
  return I2c{bus}.configure({frequency, {sda}, {scl}});
}

Error vole_i2c_transfer(uint8_t bus, uint16_t address, const uint8_t* out, size_t out_count, uint8_t* in,
                        size_t in_count) {
  return run(I2cTransfer{{}, bus, address, {out, out_count}, {in, in_count}});
}

Error vole_spi_configure(uint8_t bus, uint32_t frequency, uint8_t sck, uint8_t sdo, uint8_t sdi, uint8_t mode,
                         bool lsb_first) {
  return Spi{bus}.configure({frequency, {sck}, {sdo}, {sdi}, mode, lsb_first});
}

uint32_t vole_spi_frequency(uint8_t bus) { return Spi{bus}.frequency(); }

Error vole_spi_transfer(uint8_t bus, const uint8_t* out, size_t out_count, uint8_t* in, size_t in_count) {
  const SpiTransfer transfer{{}, bus, {out, out_count}, {in, in_count}};
  return transfer.finish_by_hand() ? Error::none : run(transfer);
}

Error vole_spi_transfer_byte(uint8_t bus, uint8_t* byte) {
  if (SpiTransfer{{}, bus, {byte, 1}, {byte, 1}}.finish_by_hand()) return Error::none;
  return vole_spi_transfer(bus, byte, 1, byte, 1);
}

Error vole_adc_configure(uint8_t pin, uint32_t reference_mv, uint32_t bits, uint32_t samples,
                         uint32_t time_us) {
  return Adc{{pin}}.configure({reference_mv, bits, samples, time_us});
}

uint16_t vole_adc_read(uint8_t pin) { return run(AdcReading{{}, chip::adc_channel(pin)}); }

Error vole_pwm_set_period(uint8_t pwm, uint64_t nanoseconds) { return Pwm{pwm}.set_period(nanoseconds); }
uint64_t vole_pwm_period(uint8_t pwm) { return Pwm{pwm}.period(); }
uint32_t vole_pwm_top(uint8_t pwm) { return Pwm{pwm}.top(); }
int vole_pwm_attach(uint8_t pwm, uint8_t pin) { return Pwm{pwm}.attach({pin}); }
void vole_pwm_set(uint8_t pwm, uint8_t channel, uint32_t value) { Pwm{pwm}.set(channel, value); }
uint32_t vole_pwm_get(uint8_t pwm, uint8_t channel) { return Pwm{pwm}.get(channel); }
void vole_pwm_set_inverting(uint8_t pwm, uint8_t channel, bool on) { Pwm{pwm}.set_inverting(channel, on); }
void vole_pwm_enable(uint8_t pwm, bool running) { Pwm{pwm}.enable(running); }

uintptr_t vole_flash_data_start() { return flash::start(); }
uintptr_t vole_flash_data_end() { return flash::end(); }
Error vole_flash_read(size_t offset, uint8_t* bytes, size_t count) {
  return flash::read(offset, {bytes, count});
}
Error vole_flash_write(size_t offset, const uint8_t* bytes, size_t count) {
  return flash::write(offset, {bytes, count});
}
Error vole_flash_erase(size_t first_block, size_t count) { return flash::erase(first_block, count); }

void vole_reset_chip() { reset(); }
void vole_enter_bootloader() { enter_bootloader(); }
Error vole_watchdog_start(uint32_t timeout_ms) { return start_watchdog(timeout_ms); }
void vole_watchdog_feed() { feed_watchdog(); }
void vole_fill_random(uint8_t* bytes, size_t count) { fill_random({bytes, count}); }
void vole_read_device_id(uint8_t* bytes) { read_device_id(bytes); }
int32_t vole_read_temperature() { return read_temperature(); }

// For crypto/rand.
bool vole_has_secure_random() { return chip::has_secure_random; }
}
