// Sends back what arrives on the board's UART, in capitals. The core sleeps until something does.
//
//   vole run -target=pico examples/echo-cpp
#include <ctype.h>

#include "board.h"
#include "drivers/serial.h"
#include "kernel/task.h"

namespace {

using Pool = vole::TaskPool<1, 320>;
Pool pool;

vole::Task echo(Pool& /*pool*/, vole::Uart uart) {
  uint8_t buffer[32];
  for (;;) {
    const size_t count = co_await uart.read(buffer);
    for (size_t index = 0; index != count; ++index)
      buffer[index] = static_cast<uint8_t>(toupper(buffer[index]));
    co_await uart.write({buffer, count});
  }
}

}  // namespace

int main() {
  constexpr vole::Uart uart = vole::uart<0>;
  const vole::UartConfig config{.baud = 115'200, .tx = vole::board::uart_tx, .rx = vole::board::uart_rx};
  if (uart.configure(config) != vole::Error::none || !vole::spawn(echo(pool, uart))) return 1;
  vole::run();
}
