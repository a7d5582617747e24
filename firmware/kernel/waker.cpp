#include "kernel/waker.h"

#include "kernel/lending.h"

namespace vole {

void WakerSlot::hold(Runnable& task) {
  if (task_ != nullptr && task_ != &task) wake_locked(*task_);
  task_ = &task;
}

void WaitList::add(Waiter& waiter, Waker waker) {
  if (waiter.listed()) return;
  waiter.task = &waker.task();
  if (first_ == nullptr) {
    first_ = waiter.next = waiter.previous = &waiter;
    return;
  }
  Waiter* before = first_->previous;
  waiter.previous = before;
  waiter.next = before->next;
  before->next->previous = &waiter;
  before->next = &waiter;
}

// Working out a lent priority is too long for the lock, so the line may have changed by the end of it.
bool WaitList::overtake(Waiter& waiter) {
  uint8_t thread_ahead = 0;
  {
    const Lock lock;
    if (!waiter.listed() || first_ == &waiter) return false;
    thread_ahead = waiter.previous->task->thread;
  }
  if (thread_ahead == waiter.task->thread ||
      inherited_priority(thread_ahead) >= inherited_priority(waiter.task->thread))
    return false;
  const Lock lock;
  if (!waiter.listed() || first_ == &waiter) return false;
  Waiter& ahead = *waiter.previous;
  if (ahead.task->thread != thread_ahead) return true;
  remove(waiter);
  waiter.previous = ahead.previous;
  waiter.next = &ahead;
  ahead.previous->next = &waiter;
  ahead.previous = &waiter;
  if (first_ == &ahead) first_ = &waiter;
  return true;
}

void WaitList::remove(Waiter& waiter) {
  Waiter* next = waiter.next;
  if (next == nullptr) return;
  if (first_ == &waiter) first_ = next == &waiter ? nullptr : next;
  next->previous = waiter.previous;
  waiter.previous->next = next;
  waiter.next = nullptr;
}

void WaitList::wake_first() {
  Waiter& waiter = *first_;
  Waiter* next = waiter.next;
  if (next == &waiter) {
    first_ = nullptr;
  } else {
    first_ = next;
    next->previous = waiter.previous;
    waiter.previous->next = next;
  }
  waiter.next = nullptr;
  wake_locked(*waiter.task);
}

}  // namespace vole
