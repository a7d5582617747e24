// Reports the four buttons of an nRF52840-DK, each from a task of one pool. The core sleeps until an
// interrupt wakes the task whose pin has changed.
//
//   vole run -target=pca10056 -for=1s -drive=11=0@100ms,11=1@200ms examples/buttons-cpp
#include <stdio.h>

#include "board.h"
#include "kernel/task.h"

namespace {

using Pool = vole::TaskPool<4, 64>;
Pool pool;

vole::Task report(Pool& /*pool*/, int number, vole::Pin button) {
  button.configure(vole::PinMode::input_pull_up);
  for (;;) {
    co_await button.wait_for_low();
    printf("button %d pressed\n", number);
    co_await button.wait_for_high();
    printf("button %d released\n", number);
  }
}

}  // namespace

int main() {
  int number = 0;
  for (const vole::Pin button : vole::board::buttons) {
    if (!vole::spawn(report(pool, ++number, button))) return 1;
  }
  vole::run();
}
