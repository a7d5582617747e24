// The two UARTEs. DMA sends straight from the queue. It receives a byte at a time, since nothing tells of a
// buffer that is part full; the hardware keeps four more while the handler is on its way.
#include <registers/interrupts.h>
#include <registers/uarte.h>

#include "drivers/serial.h"

namespace vole {
namespace {

using namespace nrf52840;
using namespace nrf::Uarte;

// Bits of SerialPort::state. A transmitter that is not stopped keeps the fast clock running.
constexpr uint8_t sending = 1;
constexpr uint8_t stopping = 2;
constexpr uint8_t receiving = 4;

volatile uint8_t arrivals[chip::uart_count];

Block registers(uint8_t index) { return index == 0 ? nrf::uarte0 : nrf::uarte1; }

void transmit(SerialPort& port, Block uart) {
  if (take_event(uart.events_txstopped())) port.state &= ~stopping;
  if (take_event(uart.events_endtx()) && (port.state & sending) != 0) {
    port.output.drop(static_cast<uint8_t>(uart.txd().amount().read()));
    port.state &= ~sending;
    if (port.output.empty()) {
      port.state |= stopping;
      trigger(uart.tasks_stoptx());
    }
  }
  if ((port.state & (sending | stopping)) != 0 || port.output.empty()) return;
  const Bytes bytes = port.output.oldest();
  uart.txd().ptr().write_word(address_of(bytes.data));
  uart.txd().maxcnt().write_word(lesser(bytes.size, ByteQueue::capacity / 2));
  port.state |= sending;
  asm volatile("" ::: "memory");
  trigger(uart.tasks_starttx());
}

void receive(SerialPort& port, Block uart) {
  if (take_event(uart.events_endrx())) {
    if (uart.rxd().amount().read() != 0 && !port.input.full()) port.input.push(arrivals[port.index]);
    port.state &= ~receiving;
  }
  if ((port.state & receiving) != 0 || port.input.full()) return;
  uart.rxd().ptr().write_word(address_of(&arrivals[port.index]));
  uart.rxd().maxcnt().write_word(1);
  port.state |= receiving;
  trigger(uart.tasks_startrx());
}

Line move_bytes(SerialPort& port) {
  const Block uart = registers(port.index);
  if (vole_uses_serial_input) {
    const Lock lock;
    receive(port, uart);
  }
  const Lock lock;
  transmit(port, uart);
  return (port.state & (sending | stopping)) != 0 ? Line::sending : Line::idle;
}

template <uint8_t index>
void on_interrupt() {
  serial_port(index).pump();
}

// The settings must not change, nor the UARTE be disabled, while it receives.
void stop_receiving(SerialPort& port, Block uart) {
  silence(uart);
  port.move_bytes = nullptr;
  clear_event(uart.events_rxto());
  trigger(uart.tasks_stoprx());
  while (!take_event(uart.events_rxto())) {
  }
  clear_event(uart.events_endrx());
  port.state = 0;
}

// A share of 16 MHz, in the top 20 bits. Nordic's values for the fast rates stray from that rule.
constexpr uint32_t rate_setting(uint32_t baud) {
  if (baud == 115'200) return Baudrate::Baudrate::baud115200.value;
  if (baud == 230'400) return Baudrate::Baudrate::baud230400.value;
  if (baud == 460'800) return Baudrate::Baudrate::baud460800.value;
  if (baud == 921'600) return Baudrate::Baudrate::baud921600.value;
  return (baud * 1024 + 15'625 / 2) / 15'625 << 12;
}
static_assert(rate_setting(9600) == Baudrate::Baudrate::baud9600.value);

}  // namespace

Error chip::configure_uart(uint8_t index, const UartConfig& config) {
  if (config.baud < 1200 || config.baud > 1'000'000 || config.data_bits != 8 || config.stop_bits < 1 ||
      config.stop_bits > 2 || config.parity > Parity::even) {
    return Error::invalid_setting;
  }
  const Block uart = registers(index);
  SerialPort& port = serial_port(index);
  if (vole_uses_serial_input && port.move_bytes != nullptr) stop_receiving(port, uart);
  // The pins can be chosen only while it is disabled, and need these settings whenever it is.
  uart.enable().write();
  config.tx.high();
  config.tx.configure(PinMode::output);
  config.rx.configure(PinMode::input_pull_up);
  config.rts.high();
  config.rts.configure(PinMode::output);
  config.cts.configure(PinMode::input);
  uart.psel().rts().write_word(select_pin(config.rts.number));
  uart.psel().cts().write_word(select_pin(config.cts.number));
  uart.psel().txd().write_word(select_pin(config.tx.number));
  uart.psel().rxd().write_word(select_pin(config.rx.number));
  uart.baudrate().write_word(rate_setting(config.baud));
  uart.config().write(config.parity == Parity::even ? Config::Parity::included : Config::Parity::excluded,
                      Config::Stop{config.stop_bits - 1U},
                      Config::Hwfc{config.rts.exists() || config.cts.exists()});
  uart.enable().write(Enable::Enable::enabled);

  port.index = index;
  port.move_bytes = move_bytes;
  uart.intenset().write(Intenset::Endrx{1}, Intenset::Endtx{1}, Intenset::Txstopped{1});
  if (index == 0) {
    vole_claim_interrupt(nrf::irq::uart0_uarte0, on_interrupt<0>);
  } else {
    vole_claim_interrupt(nrf::irq::uarte1, on_interrupt<1>);
  }
  vole_enable_interrupt(interrupt_of(uart.address));
  port.pump();
  return Error::none;
}

}  // namespace vole
