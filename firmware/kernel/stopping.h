// Suspending or ending a thread from outside, as FreeRTOS's API does.
//
// Such a request can come at any instruction, when the thread may hold the heap's lock, have a timer on its
// stack or own a bus. So kernel code that holds anything forbids stopping meanwhile. A request then only
// leaves a note, and the thread stops itself as soon as it has let go, before it runs any more of the
// program's code.
//
// A wait for an operation may last for ever, so the request also wakes the thread, and `block` cancels or
// withdraws the operation: see kernel/operation.h.
//
// In a program that stops no threads all this is empty.
#pragma once

#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/waker.h"

namespace vole {

namespace detail {
void ban_stopping();
void lift_stop_ban();
}  // namespace detail

// Any context. Calls nest. The last allow_stopping may suspend the thread, or never return.
[[gnu::always_inline]] inline void forbid_stopping() {
  if (vole_uses_stopping) detail::ban_stopping();
}
[[gnu::always_inline]] inline void allow_stopping() {
  if (vole_uses_stopping) detail::lift_stop_ban();
}

class StopBan {
 public:
  [[gnu::always_inline]] StopBan() { forbid_stopping(); }
  [[gnu::always_inline]] ~StopBan() { allow_stopping(); }
  StopBan(const StopBan&) = delete;
  StopBan& operator=(const StopBan&) = delete;
};

// For a wait that holds one ban: what it is asked to do, unless its caller holds a ban too.
Executor::Stop stop_request_for_wait();
// For the same, once it has withdrawn. Returns when the thread is resumed, or is to end.
void suspend_in_wait();

// A wait for an Async runs the program's own code, where suspension must not be put off. Ending must be,
// since the wait's other operations cannot be cancelled in the middle of a poll. So between these two calls
// the wait's ban holds only against ending. They do nothing outside a wait, or if its caller holds a ban too.
void relax_wait_ban();
void restore_wait_ban();

// These two need the lock. The second returns whether the thread had been asked to suspend.
void request_suspension(Executor& thread);
bool cancel_suspension(Executor& thread);

// Returns once another thread of this core has let go of everything and will never run again, so that it is
// ready for end_thread. The caller must hold a ban. Returns false if it has been asked to end itself, as two
// threads must not wait for each other, or if the thread is already being ended.
[[nodiscard]] bool stop_for_good(Executor& thread);

// Nothing would be left to run a thread's goroutines and jobs, so one that has any cannot be ended.
[[gnu::always_inline]] inline void count_guests(Executor& thread, int change) {
  if (!vole_uses_stopping) return;
  const Lock lock;
  thread.guests += change;
}

// Those that wait for another thread to finish something, or to end. Such waits are rare, so they share a
// list.
inline WaitList watchers;

// Needs the lock.
inline void wake_watchers() {
  while (!watchers.empty()) watchers.wake_first();
}

// The operation that waits until `done()`, and lends its turns to the thread whose index `owner` holds.
// Whoever makes the condition true calls wake_watchers. It is tested under the lock.
template <typename Condition>
class Watch {
 public:
  Watch(const volatile uint8_t* owner, Condition done) : owner_(owner), done_(done) {}

  static void start() {}
  static void result() {}

  bool poll(Waker waker) {
    const Lock lock;
    if (done_()) return withdraw();
    watchers.add(waiter_, waker);
    this_executor().lends_to = owner_;
    return false;
  }

  void cancel() {
    const Lock lock;
    watchers.remove(waiter_);
    this_executor().lends_to = nullptr;
  }

  bool withdraw() {
    cancel();
    return true;
  }

 private:
  const volatile uint8_t* owner_;
  Condition done_;
  Waiter waiter_;
};

}  // namespace vole
