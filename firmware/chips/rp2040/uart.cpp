// The two PL011 UARTs.
#include <registers/interrupts.h>
#include <registers/uart0.h>

#include "drivers/serial.h"

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::Uart0;

Block registers(uint8_t index) { return index == 0 ? rp::uart0 : rp::uart1; }

// The interrupt for sending comes only when the FIFO drains past its mark. It is full whenever that is
// needed.
Line move_bytes(SerialPort& port) {
  const Block uart = registers(port.index);
  for (;;) {
    const Lock lock;
    const uint32_t flags = uart.uartfr().read();
    const bool has_room = vole_uses_serial_input && !port.input.full();
    if (has_room && (flags & Uartfr::Rxfe::mask) == 0) {
      const uint32_t word = uart.uartdr().read();
      constexpr uint32_t damaged = Uartdr::Fe::mask | Uartdr::Pe::mask | Uartdr::Be::mask;
      if ((word & damaged) == 0) port.input.push(static_cast<uint8_t>(word));
    } else if (!port.output.empty() && (flags & Uartfr::Txff::mask) == 0) {
      uart.uartdr().write_word(port.output.pop());
    } else {
      uart.uartimsc().write(Uartimsc::Txim{!port.output.empty()}, Uartimsc::Rxim{has_room},
                            Uartimsc::Rtim{has_room});
      return (flags & Uartfr::Busy::mask) != 0 ? Line::sending : Line::idle;
    }
  }
}

template <uint8_t index>
void on_interrupt() {
  serial_port(index).pump();
}

// The pins come in fours, of TX, RX, CTS and RTS, for UART 0, 1, 1, 0 and so on.
bool reaches(uint8_t index, Pin pin, uint8_t role) {
  return pin == no_pin || (pin.number % 4 == role && (pin.number + 4) / 8 % 2 == index);
}

}  // namespace

Error chip::configure_uart(uint8_t index, const UartConfig& config) {
  if (!reaches(index, config.tx, 0) || !reaches(index, config.rx, 1) || !reaches(index, config.cts, 2) ||
      !reaches(index, config.rts, 3)) {
    return Error::invalid_pin;
  }
  if (config.baud < 120 || config.baud > system_hz / 16 || config.data_bits < 5 || config.data_bits > 8 ||
      config.stop_bits < 1 || config.stop_bits > 2 || config.parity > Parity::odd) {
    return Error::invalid_setting;
  }
  // In 64ths, of a clock that samples each bit 16 times.
  const uint32_t divisor = (4 * system_hz + config.baud / 2) / config.baud;
  const Block uart = registers(index);
  uart.uartcr().write();
  uart.uartibrd().write(Uartibrd::BaudDivint{divisor / 64});
  uart.uartfbrd().write(Uartfbrd::BaudDivfrac{divisor % 64});
  // Keep this after the divisor, which takes effect only when LCR_H is written.
  uart.uartlcr_h().write(UartlcrH::Wlen{config.data_bits - 5U}, UartlcrH::Stp2{config.stop_bits - 1U},
                         UartlcrH::Pen{config.parity != Parity::none},
                         UartlcrH::Eps{config.parity == Parity::even}, UartlcrH::Fen{1});
  uart.uartcr().write(Uartcr::Uarten{1}, Uartcr::Txe{1}, Uartcr::Rxe{1}, Uartcr::Rtsen{config.rts.exists()},
                      Uartcr::Ctsen{config.cts.exists()});
  connect_pin(config.tx.number, Function::uart);
  connect_pin(config.rx.number, Function::uart, Pull::up);
  if (config.rts.exists()) connect_pin(config.rts.number, Function::uart);
  if (config.cts.exists()) connect_pin(config.cts.number, Function::uart);

  SerialPort& port = serial_port(index);
  port.index = index;
  port.move_bytes = move_bytes;
  if (index == 0) {
    vole_claim_interrupt(rp::irq::uart0_irq, on_interrupt<0>);
  } else {
    vole_claim_interrupt(rp::irq::uart1_irq, on_interrupt<1>);
  }
  vole_enable_interrupt(rp::irq::uart0_irq + index);
  port.pump();
  return Error::none;
}

}  // namespace vole
