#include "kernel/mutex.h"

#include "kernel/lending.h"
#include "kernel/scheduler.h"

namespace vole {

// A waiter that has waited and is no longer listed has been given the mutex.
bool Mutex::Take::poll(Waker waker) {
  {
    const Lock lock;
    if (waiter_.task == nullptr ? mutex_->try_lock() : !waiter_.listed()) return true;
    mutex_->waiters_.add(waiter_, waker);
    if (vole_uses_threads) {
      this_executor().lends_to = &mutex_->owner_;
      this_executor().place_in_line = &waiter_;
    }
  }
  mutex_->waiters_.promote(waiter_);
  return false;
}

void Mutex::Take::cancel() {
  {
    const Lock lock;
    if (waiter_.listed()) {
      mutex_->waiters_.remove(waiter_);
      if (vole_uses_threads) stop_lending(executor_of(*waiter_.task), &mutex_->owner_);
      return;
    }
  }
  if (waiter_.task != nullptr) mutex_->unlock();
}

bool Mutex::Take::withdraw() {
  cancel();
  waiter_.task = nullptr;
  return true;
}

Executor* Mutex::owner() const {
  if (!locked_) return nullptr;
  return vole_uses_threads ? executors[owner_] : &main_executor;
}

// These two are not in the header, since the program's own copy of a function would check its stack.
void Mutex::lock() {
  if (!try_lock()) wait_and_lock();
}

void Mutex::unlock() {
  {
    const Lock lock;
    if (waiters_.empty()) {
      locked_ = false;
      return;
    }
  }
  pass_on();
}

[[gnu::noinline]] void Mutex::wait_and_lock() { block(take()); }

// A waiter may have been lent a priority since it took its place. The search for one is too long for the
// lock, so it may have left by the end.
void Mutex::put_borrower_first() {
  Loan best;
  for_each_loan([&](Loan loan) {
    if (loan.priority > best.priority && executors[loan.borrower]->lends_to == &owner_) best = loan;
  });
  if (best.priority == 0) return;
  const Lock lock;
  const Executor* borrower = executors[best.borrower];
  if (borrower == nullptr || borrower->lends_to != &owner_) return;
  if (best.priority > executor_of(*waiters_.first()->task).priority)
    waiters_.put_first(*borrower->place_in_line);
}

[[gnu::noinline]] void Mutex::pass_on() {
  if (vole_uses_threads) put_borrower_first();
  const Lock lock;
  if (waiters_.empty()) {
    locked_ = false;
    return;
  }
  const Runnable& heir = *waiters_.first()->task;
  owner_ = heir.thread;
  if (vole_uses_threads) stop_lending(executor_of(heir), &owner_);
  waiters_.wake_first();
}

}  // namespace vole
