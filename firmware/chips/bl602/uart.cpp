// The two UARTs. Any pin can carry any of their signals, but pins that are 8 apart carry the same.
#include <registers/glb.h>
#include <registers/interrupts.h>
#include <registers/uart.h>

#include "drivers/serial.h"

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::Uart;

constexpr uint32_t fifo_depth = 32;

Block registers(uint8_t index) { return index == 0 ? ::bl602::uart : ::bl602::uart1; }

Line move_bytes(SerialPort& port) {
  const Block uart = registers(port.index);
  for (;;) {
    const Lock lock;
    const uint32_t room = uart.uart_fifo_config_1().get<UartFifoConfig1::TxFifoCnt>();
    const bool has_room = vole_uses_serial_input && !port.input.full();
    if (has_room && uart.uart_fifo_config_1().get<UartFifoConfig1::RxFifoCnt>() != 0) {
      port.input.push(static_cast<uint8_t>(uart.uart_fifo_rdata().read()));
    } else if (!port.output.empty() && room != 0) {
      uart.uart_fifo_wdata().write_word(port.output.pop());
    } else {
      uart.uart_int_mask().write_word(~(UartIntMask::CrUtxFifoMask{!port.output.empty()}.bits() |
                                        UartIntMask::CrUrxFifoMask{has_room}.bits()));
      const bool idle = room == fifo_depth && uart.uart_status().get<UartStatus::StsUtxBusBusy>() == 0;
      return idle ? Line::idle : Line::sending;
    }
  }
}

template <uint8_t index>
void on_interrupt() {
  serial_port(index).pump();
}

// A signal must be chosen for one group of pins only.
void route(Pin pin, uint32_t signal) {
  const Lock lock;
  uint32_t choices = ::bl602::glb.uart_sig_sel_0().read();
  for (uint32_t shift = 0; shift < 32; shift += 4) {
    if ((choices >> shift & 15) == signal) choices |= 15U << shift;
    if (pin.exists() && shift == pin.number % 8 * 4U) choices = (choices & ~(15U << shift)) | signal << shift;
  }
  ::bl602::glb.uart_sig_sel_0().write_word(choices);
  connect_pin(pin.number, Function::uart, Pull::up);
}

}  // namespace

Error chip::configure_uart(uint8_t index, const UartConfig& config) {
  const Pin pins[] = {config.rts, config.cts, config.tx, config.rx};  // in the order of their signals
  uint32_t groups = 0;
  for (const Pin pin : pins) {
    const uint32_t group = pin.exists() ? 1U << pin.number % 8 : 0;
    if ((groups & group) != 0) return Error::invalid_pin;
    groups |= group;
  }
  if (config.baud < 1200 || config.baud > 2'000'000 || config.data_bits < 5 || config.data_bits > 8 ||
      config.stop_bits < 1 || config.stop_bits > 2 || config.parity > Parity::odd) {
    return Error::invalid_setting;
  }
  start_clock_of(index == 0 ? Clocked::uart0 : Clocked::uart1);
  const Block uart = registers(index);
  uart.utx_config().write();
  uart.urx_config().write();
  const uint32_t period = (core_hz() / 4 + config.baud / 2) / config.baud - 1;
  uart.uart_bit_prd().write(UartBitPrd::CrUtxBitPrd{period}, UartBitPrd::CrUrxBitPrd{period});
  uart.data_config().write();
  uart.uart_fifo_config_0().write(UartFifoConfig0::TxFifoClr{1}, UartFifoConfig0::RxFifoClr{1});
  uart.uart_fifo_config_1().write(UartFifoConfig1::TxFifoTh{fifo_depth / 2}, UartFifoConfig1::RxFifoTh{0});
  uart.uart_int_mask().write_word(~0U);
  uart.uart_int_en().modify(UartIntEn::CrUtxFifoEn{1}, UartIntEn::CrUrxFifoEn{1});
  for (uint32_t signal = 0; signal < 4; ++signal) route(pins[signal], 4 * index + signal);
  // Both directions have these fields in the same places. Stop bits count in halves.
  const uint32_t format = UtxConfig::CrUtxEn{1}.bits() |
                          UtxConfig::CrUtxBitCntD{config.data_bits - 1U}.bits() |
                          UtxConfig::CrUtxPrtEn{config.parity != Parity::none}.bits() |
                          UtxConfig::CrUtxPrtSel{config.parity == Parity::odd}.bits();
  uart.urx_config().write_word(format);
  uart.utx_config().write_word(format | UtxConfig::CrUtxFrmEn{1}.bits() |
                               UtxConfig::CrUtxCtsEn{config.cts.exists()}.bits() |
                               UtxConfig::CrUtxBitCntP{2U * config.stop_bits - 1}.bits());

  SerialPort& port = serial_port(index);
  port.index = index;
  port.move_bytes = move_bytes;
  if (index == 0) {
    vole_claim_interrupt(::bl602::irq::uart0, on_interrupt<0>);
  } else {
    vole_claim_interrupt(::bl602::irq::uart1, on_interrupt<1>);
  }
  vole_enable_interrupt(::bl602::irq::uart0 + index);
  port.pump();
  return Error::none;
}

}  // namespace vole
