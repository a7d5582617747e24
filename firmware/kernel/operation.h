// An operation is anything that takes time: a transfer, a pin's edge, a delay. It is written once, and waited
// for in one of three ways:
//
//   co_await operation        in a C++ task (kernel/task.h)
//   vole::park(operation)     in C++ that Go calls: only the calling goroutine waits
//   vole::block(operation)    anywhere else: the whole thread waits
#pragma once

#include <stddef.h>

#include <new>

#include "kernel/executor.h"
#include "kernel/stopping.h"
#include "kernel/system.h"
#include "kernel/waker.h"

namespace vole {

// The life of an operation:
//
//   start()       Once. Until then the operation may be moved; from then on it stays where it is, so it may
//                 link itself into a WaitList or hold a running Timer.
//   poll(waker)   Until it returns true. When it returns false it has arranged for the waker to be woken.
//                 It may be called at any time, always with the same waker, and must not wait.
//   result()      Once, after poll returned true.
//   cancel()      Instead, if the wait is abandoned between start and the last poll.
//
// Once poll has returned true or cancel has returned, nothing may hold the waker or point to the operation.
//
// A caller's buffer may lie on a goroutine's stack, which other goroutines use while this one waits. So touch
// such a buffer only inside these four calls, never from a handler or by DMA, unless stays_in_place says so.
template <typename T>
concept Operation = requires(T operation, Waker waker) {
  operation.start();
  static_cast<bool>(operation.poll(waker));
  operation.result();
  operation.cancel();
};

// A short cut that an operation may offer to a waiter who will never cancel it. commit(waker) takes the place
// of all polls: if it returns false the waker is woken exactly once, when the operation has ended. If that
// needs only a base class of the operation, naming it `Committed` keeps the rest out of a task's frame.
template <typename T>
concept Committable = requires(T operation, Waker waker) { static_cast<bool>(operation.commit(waker)); };

// An operation that holds a place in a line offers this, so that a suspended thread holds nobody up. If
// withdraw() returns true it has given up its place, and the next poll takes a new one. Any other operation
// runs to its end before its thread is suspended.
template <typename Op>
bool withdraw(Op& operation) {
  if constexpr (requires { operation.withdraw(); }) return operation.withdraw();
  return false;
}

// Derive from this to leave out the calls that have nothing to do.
struct BasicOperation {
  void start() {}
  void result() {}
  void cancel() {}
};

// Whether this memory keeps its contents while the caller waits.
bool stays_in_place(const void* address);

namespace detail {

// The thread sees to its own operation when another suspends or ends it, since only it knows the type.
template <typename Op>
inline auto block_stoppably(Op& operation, Waker waker) {
  const StopBan ban;
  operation.start();
  for (;;) {
    const Executor::Stop request = stop_request_for_wait();
    if (request == Executor::Stop::end) {
      operation.cancel();
      allow_stopping();
      __builtin_unreachable();
    }
    if (request == Executor::Stop::suspend) {
      if (vole::withdraw(operation)) {
        suspend_in_wait();
        continue;
      }
      // A part of it may have withdrawn and woken this thread in doing so, which would go on for ever.
      begin_blocking();
      if (stop_request_for_wait() != request) continue;
    }
    if (operation.poll(waker)) return operation.result();
    block_until_woken();
  }
}

}  // namespace detail

// Waits with the whole thread: its other tasks do not run meanwhile. Not for interrupt handlers.
template <Operation Op>
[[gnu::always_inline]] inline auto block(Op operation) {
  refuse_wait_in_handler();
  vole_uses_wakers = true;
  const Waker waker(begin_blocking());
  if (vole_uses_stopping) return detail::block_stoppably(operation, waker);
  operation.start();
  if constexpr (Committable<Op>) {
    if (!operation.commit(waker)) block_until_woken();
  } else {
    while (!operation.poll(waker)) block_until_woken();
  }
  return operation.result();
}

namespace detail {

// Memory of the current goroutine that is not on the stack. Valid until its next wait.
void* goroutine_scratch(size_t bytes);
// What wakes the current goroutine or, inside a job, the thread.
Runnable& parking_task();
void park_until_woken();

template <typename Op>
[[gnu::always_inline]] inline auto park_in_place(Op& operation) {
  const Waker waker(parking_task());
  operation.start();
  while (!operation.poll(waker)) park_until_woken();
  return operation.result();
}

template <typename Op>
struct Destroyer {
  Op* operation;
  // The scratch memory lasts, and the collector would follow the operation's pointers to its buffers.
  ~Destroyer() {
    operation->~Op();
    if constexpr (!requires { Op::ends_without_pointers; })
      __builtin_memset(static_cast<void*>(operation), 0, sizeof(Op));
  }
};

}  // namespace detail

// Waits with the calling goroutine, while the thread's other tasks run. The operation moves off the stack
// into memory that the goroutine keeps, so only a goroutine's first wait of some size allocates. Inside a C++
// task it blocks the thread. Not for interrupt handlers.
template <Operation Op>
auto park(Op operation) {
  static_assert(alignof(Op) <= 8);
  refuse_wait_in_handler();
  vole_uses_wakers = true;
  if (vole_uses_stopping && this_executor().may_be_ended && this_executor().guests == 0)
    return block(static_cast<Op&&>(operation));
  if (!vole_go_starts_goroutines || (vole_uses_jobs && this_executor().in_job)) {
    return detail::park_in_place(operation);
  }
  const detail::Destroyer<Op> moved{new (detail::goroutine_scratch(sizeof(Op)))
                                        Op(static_cast<Op&&>(operation))};
  return detail::park_in_place(*moved.operation);
}

// The operation that waits until `done()`, for a handler that wakes `slot` whenever that may have changed.
template <typename Condition>
class Until : public BasicOperation {
 public:
  Until(WakerSlot& slot, Condition done) : slot_(&slot), done_(done) {}
  bool poll(Waker waker) { return slot_->poll(waiter_, waker, done_); }
  void cancel() { slot_->leave(waiter_); }
  bool withdraw() {
    cancel();
    return true;
  }

 private:
  WakerSlot* slot_;
  Waiter waiter_;
  [[no_unique_address]] Condition done_;
};

// The operation that lets the thread's other ready tasks run once.
class Yield : public BasicOperation {
 public:
  bool poll(Waker waker) {
    if (yielded_) return true;
    // A turn that is due from an earlier wake comes before the others', so it does not count.
    const Lock lock;
    yielded_ = waker.task().next == nullptr;
    wake_locked(waker.task());
    return false;
  }

 private:
  bool yielded_ = false;
};

inline Yield yield() { return {}; }

}  // namespace vole
