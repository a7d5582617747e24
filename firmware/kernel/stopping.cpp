#include "kernel/stopping.h"

#include "kernel/scheduler.h"

namespace vole {
namespace {

using Stop = Executor::Stop;

int bans_on_suspension(const Executor& thread) { return thread.stop_bans - thread.relaxed_bans; }

// Has a wait look at the request. Needs the lock.
void interrupt_wait(Executor& thread) {
  thread.unblocked = true;
  resume_thread(thread);
}

// A handler's bans count on the thread that it has interrupted, and the request is not the handler's to obey.
[[gnu::noinline]] void obey(Executor& thread) {
  if (in_interrupt()) return;
  const Lock lock;
  if (thread.stop_request == Stop::end) {
    if (thread.stop_bans != 0) return;
    wake_watchers();
  }
  if (thread.stop_request != Stop::none) set_suspended(thread, true);
}

}  // namespace

// A thread that the other core has suspended runs on until that core's interrupt comes. It must not take
// anything in that time.
void detail::ban_stopping() {
  Executor& thread = this_executor();
  for (;;) {
    const LockIf lock(two_cores());
    if (two_cores() && (thread.state & Executor::suspended) != 0 && !in_interrupt()) {
      set_suspended(thread, true);
      continue;
    }
    thread.stop_bans = thread.stop_bans + 1;
    asm volatile("" ::: "memory");
    return;
  }
}

void detail::lift_stop_ban() {
  Executor& thread = this_executor();
  asm volatile("" ::: "memory");
  const uint8_t bans = thread.stop_bans - 1;
  thread.stop_bans = bans;
  if (two_cores()) __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (bans <= thread.relaxed_bans && thread.stop_request != Stop::none) obey(thread);
}

Stop stop_request_for_wait() {
  const Executor& thread = this_executor();
  const Stop request = thread.stop_request;
  return (request == Stop::suspend ? bans_on_suspension(thread) : thread.stop_bans) == 1 ? request
                                                                                         : Stop::none;
}

void suspend_in_wait() {
  const Lock lock;
  if (Executor& thread = this_executor(); thread.stop_request == Stop::suspend) set_suspended(thread, true);
}

void relax_wait_ban() {
  Executor& thread = this_executor();
  if (bans_on_suspension(thread) != 1) return;
  const Lock lock;
  thread.relaxed_bans = thread.relaxed_bans + 1;
  if (thread.stop_request == Stop::suspend) set_suspended(thread, true);
}

void restore_wait_ban() {
  Executor& thread = this_executor();
  if (thread.relaxed_bans == 0 || bans_on_suspension(thread) != 0) return;
  const StopBan ban;
  const Lock lock;
  thread.relaxed_bans = thread.relaxed_bans - 1;
  // Another wait in the program's code may have used up the request's wake.
  if (thread.stop_request != Stop::none) thread.unblocked = true;
}

void request_suspension(Executor& thread) {
  if (thread.stop_request != Stop::none) return;
  thread.stop_request = Stop::suspend;
  if (bans_on_suspension(thread) == 0) {
    set_suspended(thread, true);
  } else {
    interrupt_wait(thread);
  }
}

bool cancel_suspension(Executor& thread) {
  if (thread.stop_request != Stop::suspend) return false;
  thread.stop_request = Stop::none;
  set_suspended(thread, false);
  return true;
}

bool stop_for_good(Executor& thread) {
  {
    const Lock lock;
    if (this_executor().stop_request == Stop::end || thread.stop_request == Stop::end) return false;
    thread.stop_request = Stop::end;
    set_suspended(thread, thread.stop_bans == 0);
    if (thread.stop_bans == 0) return true;
    interrupt_wait(thread);
  }
  block(Watch(&thread.index, [&] { return thread.stop_bans == 0; }));
  return true;
}

}  // namespace vole
