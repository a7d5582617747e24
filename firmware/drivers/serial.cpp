// The lock is held for one byte at a time, to keep interrupts prompt.
#include "drivers/serial.h"

namespace vole {

Line SerialPort::pump() {
  if (move_bytes == nullptr) return Line::unheard;
  const Line line = move_bytes(*this);
  if (vole_uses_wakers) {
    const Lock lock;
    if (!input.empty()) reading.slot.wake_under_lock();
    if (output.size() <= ByteQueue::capacity / 2) writing.slot.wake_under_lock();
  }
  return line;
}

size_t SerialPort::offer(Bytes bytes) {
  size_t count = 0;
  for (; count != bytes.size; ++count) {
    const Lock lock;
    if (output.full()) break;
    output.push(bytes.data[count]);
  }
  return pump() == Line::unheard ? bytes.size : count;
}

size_t SerialPort::buffered() {
  vole_uses_serial_input = true;
  if (input.empty()) pump();
  const Lock lock;
  return input.size();
}

size_t SerialPort::take(Buffer buffer) {
  if (buffered() == 0) return 0;
  size_t count = 0;
  for (; count != buffer.size; ++count) {
    const Lock lock;
    if (input.empty()) break;
    buffer.data[count] = input.pop();
  }
  pump();  // A full queue has stopped the receiver.
  return count;
}

void SerialPort::write_now(Bytes bytes) {
  const bool no_interrupts = cannot_wait();
  while ((bytes = bytes.from(offer(bytes))).size != 0) {
    // A UART's interrupt is sure to come, though perhaps to the other core.
    if (no_interrupts || two_cores() || (chip::has_usb && index == usb_port)) continue;
    const Lock lock;
    if (output.full()) wait_for_interrupt();
  }
}

void SerialPort::drain() {
  while (pump() == Line::sending) {
  }
}

}  // namespace vole
