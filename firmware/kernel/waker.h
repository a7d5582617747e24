// Wakers, and the two places where a waiting task leaves one.
#pragma once

#include "kernel/executor.h"
#include "kernel/lock.h"

namespace vole {

// Has a waiting task, goroutine or thread poll its operation again. Valid until that operation ends.
class Waker {
 public:
  explicit Waker(Runnable& task) : task_(&task) {}

  // Any context, on any core. Never waits or allocates.
  void wake() const {
    const Lock lock;
    wake_locked(*task_);
  }

  [[nodiscard]] Runnable& task() const { return *task_; }

 private:
  Runnable* task_;
};

// An operation's place in a WaitList. It must not move while it is listed.
struct Waiter {
  Waiter* next = nullptr;    // null while not listed
  Waiter* previous;          // set when it is listed
  Runnable* task = nullptr;  // null until it first waits

  [[nodiscard]] bool listed() const { return next != nullptr; }
};

// Any number of waiters, oldest first unless they are promoted. Use it under the lock.
class WaitList {
 public:
  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  [[nodiscard]] Waiter* first() const { return first_; }

  // These two do nothing if the waiter is already in, or out.
  void add(Waiter& waiter, Waker waker);
  void remove(Waiter& waiter);

  // The same as add, for a waiter that is not listed, and quicker where it is alone.
  [[gnu::always_inline]] void add_new(Waiter& waiter, Waker waker) {
    if (!empty()) {
      add(waiter, waker);
      return;
    }
    waiter.task = &waker.task();
    first_ = waiter.next = waiter.previous = &waiter;
  }

  // Moves a waiter ahead of those of less urgent threads, if it is still listed. Its owner calls this after
  // add and without the lock, which is taken for one step at a time.
  [[gnu::always_inline]] void promote(Waiter& waiter) {
    while (vole_uses_threads && overtake(waiter)) {
    }
  }

  // The waiter must be listed.
  void put_first(Waiter& waiter) {
    remove(waiter);
    add(waiter, Waker(*waiter.task));
    first_ = &waiter;
  }

  // Removes the first waiter and wakes it. The list must not be empty.
  void wake_first();

  void wake_one() {
    if (!empty()) wake_first();
  }

 private:
  bool overtake(Waiter& waiter);

  Waiter* first_ = nullptr;
};

// Room for one waker, between an operation and an interrupt handler. Two operations that polled one slot
// would take it from each other without end, so those that may share a slot each bring a Waiter.
class WakerSlot {
 public:
  // Returns done(). If that is false the waker stays here, and otherwise none does. Both happen under the
  // lock, so no wake falls in between. A different waker that was here is woken, so that it can come back.
  template <typename Condition>
  [[gnu::always_inline]] bool poll(Waker waker, Condition done) {
    const Lock lock;
    if (done()) {
      if (task_ == &waker.task()) task_ = nullptr;
      return true;
    }
    hold(waker.task());
    return false;
  }

  // The same for any number of operations at once. One that is abandoned calls `leave`.
  template <typename Condition>
  [[gnu::always_inline]] bool poll(Waiter& waiter, Waker waker, Condition done) {
    vole_uses_waiter_lists = true;
    const Lock lock;
    if (done()) {
      sharers_.remove(waiter);
      return true;
    }
    sharers_.add(waiter, waker);
    return false;
  }

  void leave(Waiter& waiter) {
    const Lock lock;
    sharers_.remove(waiter);
  }

  // Any context. Does nothing if nobody waits.
  [[gnu::always_inline]] void wake() {
    const Lock lock;
    wake_under_lock();
  }

  [[gnu::always_inline]] void wake_under_lock() {
    Runnable* task = task_;
    task_ = nullptr;
    if (task != nullptr) wake_locked(*task);
    while (vole_uses_waiter_lists && !sharers_.empty()) sharers_.wake_first();
  }

  // For an operation's cancel(). The waker is woken rather than dropped, as it may be another operation's.
  void clear() { wake(); }

  [[nodiscard]] bool occupied() const { return task_ != nullptr || !sharers_.empty(); }

 private:
  void hold(Runnable& task);

  Runnable* task_ = nullptr;
  WaitList sharers_;
};

}  // namespace vole
