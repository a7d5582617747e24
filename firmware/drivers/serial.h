// UARTs and the USB console: a queue of bytes each way, which the port's interrupt fills and drains.
#pragma once

#include "drivers/pin.h"
#include "drivers/transfer.h"

namespace vole {

enum class Parity : uint8_t { none, even, odd };

struct UartConfig {
  uint32_t baud = 115'200;
  Pin tx;
  Pin rx;
  uint8_t data_bits = 8;
  uint8_t stop_bits = 1;
  Parity parity = Parity::none;
  Pin rts = no_pin;  // goes high while the receiver has no room
  Pin cts = no_pin;  // holds the transmitter back while it is high
};

// Use it under the lock.
class ByteQueue {
 public:
  static constexpr uint8_t capacity = 128;

  [[nodiscard]] uint8_t size() const { return static_cast<uint8_t>(added_ - taken_); }
  [[nodiscard]] bool empty() const { return added_ == taken_; }
  [[nodiscard]] bool full() const { return size() == capacity; }
  void push(uint8_t byte) { bytes_[added_++ % capacity] = byte; }
  uint8_t pop() { return bytes_[taken_++ % capacity]; }

  // For DMA: the oldest bytes that lie in a row, and dropping them once they are sent.
  [[nodiscard]] Bytes oldest() const {
    return {&bytes_[taken_ % capacity], lesser(size(), capacity - taken_ % capacity)};
  }
  void drop(uint8_t count) { taken_ += count; }

 private:
  uint8_t added_ = 0;
  uint8_t taken_ = 0;
  uint8_t bytes_[capacity] = {};
};

enum class Line : uint8_t {
  idle,     // the last bit has left
  sending,  // an interrupt will come if bytes are queued
  unheard,  // nobody takes what is queued
};

struct SerialPort {
  // The chip's part, null until the port is configured. It moves bytes between the hardware and the queues,
  // and arms the interrupt for the rest. Any context, even while it is running already.
  Line (*move_bytes)(SerialPort&) = nullptr;
  uint8_t index = 0;
  uint8_t state = 0;  // the chip's
  Gate reading;
  Gate writing;
  ByteQueue output;
  ByteQueue input;

  // Any context.
  Line pump();
  // Queues what fits and returns how much that was. Where nobody listens, the rest is dropped and counts too.
  size_t offer(Bytes bytes);
  // Takes what has arrived.
  size_t take(Buffer buffer);
  size_t buffered();
  // These two spin.
  void write_now(Bytes bytes);
  void drain();
};

// Receivers are switched on only in programs that read.
extern "C" {
inline bool vole_uses_serial_input = false;
}

// The USB console follows the UARTs.
inline constexpr uint8_t usb_port = chip::uart_count;
inline constexpr uint32_t usb_patience_ms = 50;

template <uint8_t index>
inline SerialPort serial_port_at;

// Not an array, so that a program keeps only the ports that it uses.
template <uint8_t first = 0>
[[gnu::always_inline]] inline SerialPort& serial_port(uint8_t index) {
  if constexpr (first + 1 < chip::uart_count + (chip::has_usb ? 1 : 0)) {
    if (index != first) return serial_port<first + 1>(index);
  }
  return serial_port_at<first>;
}

namespace chip {

// Sets the port's move_bytes, unless it fails. Nothing is being sent, and each pin exists or is no_pin.
Error configure_uart(uint8_t index, const UartConfig& config);
// Only where has_usb. Starting again only enables the interrupt. The lines are DTR in bit 0 and RTS in bit 1.
void start_usb();
uint8_t usb_control_lines();
// Spins while 32 are queued. Returns false, and drops the report, if no host takes them. Any context.
bool send_mouse_report(uint8_t buttons, int8_t x, int8_t y, int8_t wheel);

}  // namespace chip

struct SerialWrite : BasicSteps {
  SerialPort* port;
  Bytes bytes;

  [[nodiscard]] Gate& gate() const { return port->writing; }
  void begin() { error = port->move_bytes == nullptr ? Error::not_configured : Error::none; }
  bool advance() {
    progress += port->offer(bytes.from(progress));
    return progress == bytes.size;
  }
  void arm() const { port->pump(); }
  [[nodiscard]] bool brief() const { return bytes.size + port->output.size() <= ByteQueue::capacity; }
  // By then the port has found that nobody listens.
  [[nodiscard]] Duration patience() const {
    return chip::has_usb && port->index == usb_port ? milliseconds(2 * usb_patience_ms) : Duration{};
  }
};

struct SerialRead : BasicSteps {
  SerialPort* port;
  Buffer buffer;

  [[nodiscard]] Gate& gate() const { return port->reading; }
  static bool can_begin_again() { return true; }
  bool advance() {
    if (port->buffered() == 0) return false;
    progress = port->take(buffer);
    return progress != 0 || buffer.size == 0;
  }
  void arm() const { port->pump(); }
  [[nodiscard]] size_t result() const { return progress; }
};

struct Serial {
  uint8_t index;

  // Ends once the last byte is queued. The bytes of one write stay together, except that printing may cut in.
  Transfer<SerialWrite> write(Bytes bytes) const {
    return Transfer(SerialWrite{{}, &serial_port(index), bytes});
  }
  // Waits until something has arrived, and gives the number of bytes that it took.
  Transfer<SerialRead> read(Buffer buffer) const {
    return Transfer(SerialRead{{}, &serial_port(index), buffer});
  }

  // These never wait.
  [[nodiscard]] size_t try_read(Buffer buffer) const { return serial_port(index).take(buffer); }
  [[nodiscard]] size_t buffered() const { return serial_port(index).buffered(); }
  // Spins until the last bit has left.
  void flush() const { serial_port(index).drain(); }
};

struct Uart : Serial {
  // What is queued leaves first, with the old settings.
  [[nodiscard]] Error configure(const UartConfig& config) const {
    if (index >= chip::uart_count) return Error::invalid_setting;
    const Pin pins[] = {config.tx, config.rx, config.rts, config.cts};
    for (const Pin pin : pins) {
      if (!pin.exists() && pin != no_pin) return Error::invalid_pin;
    }
    flush();
    return chip::configure_uart(index, config);
  }
};

// vole::uart<0>. A UART that the chip lacks does not compile.
template <uint8_t index>
  requires(index < chip::uart_count)
inline constexpr Uart uart{{index}};

// Where printing goes.
#ifdef VOLE_SERIAL_USB
static_assert(chip::has_usb, "this chip's console can be -serial=uart or -serial=none");
inline constexpr Serial console{usb_port};
#else
inline constexpr Serial console{0};
#endif

// For the chip's start-up.
void start_console();

}  // namespace vole
