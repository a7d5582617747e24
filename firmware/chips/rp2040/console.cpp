// The console: UART0 on GPIO0 and GPIO1, at 115200 baud.
#include <registers/io_bank0.h>
#include <registers/uart0.h>

#include "chips/rp2040/chip.h"
#include "platform.h"

#ifdef VOLE_SERIAL_UART

using namespace rp::Uart0;
using rp::uart0;

void vole::rp2040::start_console() {
  constexpr uint32_t baud = 115'200;
  // In 64ths, of a clock that samples each bit 16 times.
  constexpr uint32_t divisor = (4 * system_hz + baud / 2) / baud;
  uart0.uartibrd().write(Uartibrd::BaudDivint{divisor / 64});
  uart0.uartfbrd().write(Uartfbrd::BaudDivfrac{divisor % 64});
  // Keep this after the divisor, which takes effect only when LCR_H is written.
  uart0.uartlcr_h().write(UartlcrH::Wlen{3}, UartlcrH::Fen{1});
  uart0.uartcr().write(Uartcr::Uarten{1}, Uartcr::Txe{1}, Uartcr::Rxe{1});
  rp::io_bank0.gpio0_ctrl().write(rp::IoBank0::Gpio0Ctrl::Funcsel::uart0_tx);
  rp::io_bank0.gpio1_ctrl().write(rp::IoBank0::Gpio1Ctrl::Funcsel::uart0_rx);
}

void vole_console_write(const char* bytes, size_t count) {
  for (; count != 0; --count) {
    while (uart0.uartfr().get<Uartfr::Txff>()) {
    }
    uart0.uartdr().write(Uartdr::Data{static_cast<uint8_t>(*bytes++)});
  }
}

int vole_console_read() {
  return uart0.uartfr().get<Uartfr::Rxfe>() ? -1 : static_cast<int>(uart0.uartdr().get<Uartdr::Data>());
}

#elif defined(VOLE_SERIAL_NONE)

void vole::rp2040::start_console() {}
void vole_console_write(const char* /*bytes*/, size_t /*count*/) {}
int vole_console_read() { return -1; }

#else
#error "this chip's console can be -serial=uart or -serial=none"
#endif
