// The 16550 UART of QEMU's virt board, and the device that ends the emulator.
#include "platform.h"

namespace {

using vole::register_at;

constexpr uintptr_t data = 0x10000000;
constexpr uintptr_t line_status = 0x10000005;
constexpr uint8_t byte_received = 1 << 0;
constexpr uint8_t all_sent = 1 << 6;

constexpr uintptr_t finisher = 0x100000;
constexpr uint32_t finish_with_status = 0x3333;

}  // namespace

void vole_console_write(const char* bytes, size_t count) {
  for (; count != 0; --count) {
    register_at<uint8_t>(data) = *bytes++;
    while (!(register_at<uint8_t>(line_status) & all_sent)) {
    }
  }
}

int vole_console_read() {
  return register_at<uint8_t>(line_status) & byte_received ? register_at<uint8_t>(data) : -1;
}

void vole_exit(int status) {
  for (;;) register_at(finisher) = static_cast<uint32_t>(status) << 16 | finish_with_status;
}
