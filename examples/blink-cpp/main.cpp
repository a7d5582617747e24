// Flashes the board's LED once a second. The core sleeps in between.
//
//   vole run -target=pico -for=2s -watch=25 examples/blink-cpp
#include "board.h"
#include "kernel/task.h"
#include "kernel/time.h"

namespace {

using Pool = vole::TaskPool<1, 128>;
Pool pool;

vole::Task blink(Pool& /*pool*/, vole::Pin led) {
  led.configure(vole::PinMode::output);
  vole::Ticker ticker(vole::milliseconds(500));
  for (bool lit = true;; lit = !lit) {
    led.set(lit);
    co_await ticker.next();
  }
}

}  // namespace

int main() {
  if (!vole::spawn(blink(pool, vole::board::led))) return 1;
  vole::run();
}
