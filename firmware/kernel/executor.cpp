#include "kernel/executor.h"

#include "kernel/system.h"
#include "kernel/time.h"

namespace vole {
namespace {

bool any_operation_awaited() {
  if (!vole_uses_threads) return main_executor.operations != 0;
  for (const Executor* executor : executors) {
    if (executor != nullptr && executor->operations != 0) return true;
  }
  return false;
}

}  // namespace

void check_for_deadlock() {
  if (!vole_uses_go_waits || handlers_enabled) return;
  if (vole_uses_wakers && (Timer::any_pending() || any_operation_awaited())) return;
  fatal("all goroutines are asleep - deadlock!");
}

void idle() {
  if (vole_uses_threads) {
    suspend_this_thread();
    return;
  }
  check_for_deadlock();
  wait_for_interrupt();
  admit_interrupts();
}

void refuse_wait_in_handler() {
  if (vole_uses_handlers && in_interrupt()) fatal("an interrupt handler must not wait");
}

void block_until_woken() {
  if (in_interrupt()) fatal("an interrupt handler must not wait");
  Executor& executor = this_executor();
  const Lock lock;
  if (vole_uses_go_waits) ++executor.operations;
  while (!executor.unblocked) idle();
  executor.unblocked = false;
  if (vole_uses_go_waits) --executor.operations;
}

}  // namespace vole
