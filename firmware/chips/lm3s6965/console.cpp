// UART0 of QEMU's lm3s6965evb: a PL011 that needs no set-up, and sends each byte as it is written.
#include "platform.h"

namespace {

constexpr uintptr_t data = 0x4000C000;
constexpr uintptr_t flags = 0x4000C018;
constexpr uint32_t receiver_empty = 1 << 4;

}  // namespace

void vole_console_write(const char* bytes, size_t count) {
  for (; count != 0; --count) vole::register_at(data) = static_cast<uint8_t>(*bytes++);
}

int vole_console_read() {
  return vole::register_at(flags) & receiver_empty ? -1 : static_cast<uint8_t>(vole::register_at(data));
}
