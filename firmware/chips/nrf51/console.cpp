// The UART of QEMU's microbit.
#include "kernel/time.h"
#include "platform.h"

namespace {

using vole::register_at;

constexpr uintptr_t start_receiving = 0x40002000;
constexpr uintptr_t start_sending = 0x40002008;
constexpr uintptr_t byte_received = 0x40002108;
constexpr uintptr_t byte_sent = 0x4000211C;
constexpr uintptr_t enable = 0x40002500;
constexpr uintptr_t received_data = 0x40002518;
constexpr uintptr_t sent_data = 0x4000251C;

}  // namespace

void vole_chip_init() {
  register_at(enable) = 4;
  register_at(start_sending) = 1;
  register_at(start_receiving) = 1;
}

void vole_console_write(const char* bytes, size_t count) {
  for (; count != 0; --count) {
    // A handler that printed in between would take the event that this loop waits for.
    const vole::Lock lock;
    register_at(byte_sent) = 0;
    register_at(sent_data) = static_cast<uint8_t>(*bytes++);
    while (register_at(byte_sent) == 0) {
    }
  }
}

int vole_console_read() {
  // QEMU notices that the receiver has started only once the core has slept.
  static bool has_slept = false;
  if (!has_slept && !vole::in_interrupt()) {
    has_slept = true;
    vole::block(vole::sleep(vole::microseconds(100)));
  }
  if (register_at(byte_received) == 0) return -1;
  register_at(byte_received) = 0;
  return static_cast<uint8_t>(register_at(received_data));
}
