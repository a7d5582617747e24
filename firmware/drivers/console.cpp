// Printing goes through the same queue as the port's other output, so the two stay in order.
#include "drivers/serial.h"
#include "drivers/this_board.h"

#ifdef VOLE_SERIAL_NONE

void vole::start_console() {}
void vole_console_write(const char* /*bytes*/, size_t /*count*/) {}
int vole_console_read() { return -1; }

#else

void vole::start_console() {
  if constexpr (console.index == usb_port) {
    chip::start_usb();
  } else {
    [[clang::always_inline]] chip::configure_uart(0, {.tx = board::uart_tx, .rx = board::uart_rx});
  }
}

void vole_console_write(const char* bytes, size_t count) {
  vole::serial_port(vole::console.index).write_now({reinterpret_cast<const uint8_t*>(bytes), count});
}

int vole_console_read() {
  uint8_t byte = 0;
  return vole::console.try_read({&byte, 1}) == 0 ? -1 : byte;
}

// Sleeps with interrupts masked, as the architecture's default does, but goes on serving the console: a host
// that connects later still gets the last words, and can still ask for the bootloader.
void vole_exit(int status) {
  vole::mask_interrupts();
  // Even a masked interrupt would end the sleep.
  for (int number = 0; number < vole::chip::interrupt_count; ++number) vole_disable_interrupt(number);
  if constexpr (vole::console.index == vole::usb_port) vole::chip::start_usb();
  for (;;) {
    vole::console.flush();
#ifdef __arm__
    if (vole::console.index == vole::usb_port) {
      // No interrupt ends a sleep inside a handler that is as urgent.
      if (vole::in_interrupt()) continue;
      constexpr uintptr_t clear_pending = 0xE000E280;
      vole::register_at(clear_pending) = ~0U;
    }
    register int code asm("r0") = status;
    register uint32_t mark asm("r1") = 0x564F4C45;
#else
    register int code asm("a0") = status;
    register uint32_t mark asm("a1") = 0x564F4C45;
#endif
    asm volatile("wfi" : : "r"(code), "r"(mark) : "memory");
  }
}

#endif
