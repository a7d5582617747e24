// UART0 of QEMU's MPS2 boards.
#include "platform.h"

namespace {

using vole::register_at;

constexpr uintptr_t data = 0x40004000;
constexpr uintptr_t state = 0x40004004;
constexpr uintptr_t control = 0x40004008;
constexpr uintptr_t divisor = 0x40004010;
// The same two bits enable each direction in `control`, and say that its buffer is full in `state`.
constexpr uint32_t sender = 1;
constexpr uint32_t receiver = 2;

}  // namespace

void vole_chip_init() {
  register_at(divisor) = 25'000'000 / 115'200;
  register_at(control) = sender | receiver;
  // QEMU looks for input again only after a read.
  [[maybe_unused]] const uint32_t nothing = register_at(data);
}

void vole_console_write(const char* bytes, size_t count) {
  for (; count != 0; --count) {
    register_at(data) = static_cast<uint8_t>(*bytes++);
    while (register_at(state) & sender) {
    }
  }
}

int vole_console_read() {
  return register_at(state) & receiver ? static_cast<uint8_t>(register_at(data)) : -1;
}
