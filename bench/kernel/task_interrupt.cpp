// From an interrupt to a task. The idle loop raises the interrupt where it would sleep.
#include "kernel/signal.h"
#include "kernel/task.h"
#include "measure.h"

namespace {

// The pool's size is the RAM that a waiting task takes.
vole::TaskPool<1, 32> pool;
vole::Signal interrupted;
int wakes = 0;

vole::Task count_wakes(decltype(pool)& /*pool*/) {
  for (;;) {
    co_await interrupted.wait();
    mark_woken();
    ++wakes;
  }
}

}  // namespace

int main() {
  vole_claim_interrupt(0, [] { interrupted.wake(); });
  vole::enable_interrupt(0);
  if (!vole::spawn(count_wakes(pool))) return 1;
  const vole::Duration start = vole::now();
  while (wakes < rounds) {
    vole::run_ready_tasks();
    pend_interrupt_0();
  }
  report("interrupt to task, whole cycle", start);
}
