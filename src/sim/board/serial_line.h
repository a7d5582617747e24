#pragma once

#include "sim/board/machine.h"

namespace vole::sim {

// The line side of a UART, a byte at a time and at the rate that the registers set. Input waits while the
// receiver has no room, as if the line had flow control.
class SerialLine {
 public:
  SerialLine(Machine& machine, bool is_console);
  virtual ~SerialLine() = default;

  // To be called whenever accepts_input may have become true.
  void listen();

 protected:
  virtual Time frame_time() const = 0;
  // Whether the transmitter reaches a pin.
  virtual bool output_connected() const = 0;
  virtual bool accepts_input() const = 0;
  virtual void sent(uint8_t byte) = 0;
  virtual void received(uint8_t byte) = 0;

  bool sending() const { return sending_; }
  void send(uint8_t byte);
  void abandon_sending();

 private:
  Console& console_;
  bool is_console_;
  bool sending_ = false;
  uint8_t shifting_ = 0;
  Timer send_timer_;
  Timer receive_timer_;
};

}  // namespace vole::sim
