// Each edge of pin 2 starts a round, in which pin 3 changes once. A lost wake leaves the count short.
//
//   vole run -target=pca10056 sweep.cpp, as ../wakes.test has it
#include <stdio.h>

#include "drivers/pin.h"
#include "kernel/task.h"

namespace {

using namespace vole;
using Pool = TaskPool<1, 128>;
Pool pool;

Task follow(Pool& /*pool*/, Pin start, Pin signal) {
  start.configure(PinMode::input_pull_down);
  signal.configure(PinMode::input_pull_down);
  bool early = false;
  for (int round = 0; round < 2600; ++round) {
    co_await start.wait_for_edge(Edge::any);
    early |= signal.get() == (round % 2 == 0);
    co_await (round % 2 == 0 ? signal.wait_for_high() : signal.wait_for_low());
  }
  printf("every round woke; some came before the wait: %s\n", early ? "true" : "false");
  vole_exit(0);
}

}  // namespace

int main() {
  if (!spawn(follow(pool, {2}, {3}))) return 1;
  run();
}
