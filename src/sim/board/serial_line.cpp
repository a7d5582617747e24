#include "sim/board/serial_line.h"

namespace vole::sim {

SerialLine::SerialLine(Machine& machine, bool is_console)
    : console_(machine.console),
      is_console_(is_console),
      send_timer_(machine.scheduler,
                  [this] {
                    if (is_console_ && output_connected()) console_.write(shifting_);
                    abandon_sending();
                    sent(shifting_);
                  }),
      receive_timer_(machine.scheduler, [this] {
        if (accepts_input()) received(console_.take_input());
        listen();
      }) {
  if (is_console) machine.console.on_input = [this] { listen(); };
}

void SerialLine::send(uint8_t byte) {
  shifting_ = byte;
  sending_ = true;
  ++console_.bytes_in_flight;
  send_timer_.fire_in(frame_time());
}

void SerialLine::abandon_sending() {
  if (std::exchange(sending_, false)) --console_.bytes_in_flight;
  send_timer_.cancel();
}

void SerialLine::listen() {
  if (is_console_ && !receive_timer_.armed() && accepts_input() && console_.has_input())
    receive_timer_.fire_in(frame_time());
}

}  // namespace vole::sim
