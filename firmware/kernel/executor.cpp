#include "kernel/executor.h"

#include "kernel/system.h"
#include "kernel/time.h"

namespace vole {
namespace {

int awaited_operations = 0;

}  // namespace

void count_awaited_operations(int change) {
  if (!vole_uses_go_waits) return;
  const LockIf lock(vole_uses_threads);
  awaited_operations += change;
}

void check_for_deadlock() {
  if (!vole_uses_go_waits || handlers_enabled) return;
  if (vole_uses_wakers && (any_timer_pending() || awaited_operations != 0)) return;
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
  count_awaited_operations(1);
  {
    const Lock lock;
    while (!executor.unblocked) idle();
    executor.unblocked = false;
  }
  count_awaited_operations(-1);
}

}  // namespace vole
