#include "kernel/mutex.h"

#include "kernel/scheduler.h"

namespace vole {

// A waiter that has waited and is no longer listed has been given the mutex.
bool Mutex::Take::poll(Waker waker) {
  {
    const Lock lock;
    if (waiter_.task == nullptr ? mutex_->try_lock() : !waiter_.listed()) return true;
    mutex_->waiters_.add(waiter_, waker);
    if (vole_uses_threads) this_executor().lends_to = &mutex_->owner_;
  }
  mutex_->waiters_.promote(waiter_);
  return false;
}

void Mutex::Take::cancel() {
  const Lock lock;
  if (waiter_.listed()) {
    mutex_->waiters_.remove(waiter_);
    if (vole_uses_threads) stop_lending(executor_of(*waiter_.task), &mutex_->owner_);
  } else if (waiter_.task != nullptr) {
    mutex_->unlock();
  }
}

Executor* Mutex::owner() const {
  if (!locked_) return nullptr;
  return vole_uses_threads ? executors[owner_] : &main_executor;
}

[[gnu::noinline]] void Mutex::wait_and_lock() { block(take()); }

[[gnu::noinline]] void Mutex::pass_on() {
  const Runnable& heir = *waiters_.first()->task;
  owner_ = heir.thread;
  if (vole_uses_threads) stop_lending(executor_of(heir), &owner_);
  waiters_.wake_one();
}

}  // namespace vole
