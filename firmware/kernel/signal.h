#pragma once

#include "kernel/operation.h"

namespace vole {

// A flag that any context raises, to wake one waiter. Raising it several times with no waiter counts once.
//
// Invariant: the flag is up only while nobody waits. A wake goes straight to a waiter by taking it off its
// list.
class Signal {
 public:
  // What is left of a Wait that will never be cancelled.
  class CommittedWait : public BasicOperation {
   public:
    explicit CommittedWait(Signal& signal) : signal_(&signal) {}

    [[gnu::always_inline]] bool commit(Waker waker) {
      const Lock lock;
      if (signal_->lower()) return true;
      signal_->committed_.push(waker.task());
      return false;
    }

   protected:
    Signal* signal_;
  };

  // The operation that ends when the flag is up, and lowers it.
  class Wait : public CommittedWait {
   public:
    using Committed = CommittedWait;
    using CommittedWait::CommittedWait;

    bool poll(Waker waker) {
      const Lock lock;
      if (waiter_.task != nullptr) return !waiter_.listed();
      if (signal_->lower()) return true;
      vole_uses_waiter_lists = true;
      signal_->polling_.add(waiter_, waker);
      return false;
    }

    // A wake that came too late for this waiter goes to the next.
    void cancel() {
      const Lock lock;
      if (waiter_.listed()) {
        signal_->polling_.remove(waiter_);
      } else if (waiter_.task != nullptr) {
        signal_->wake();
      }
    }

    bool withdraw() {
      cancel();
      waiter_.task = nullptr;
      return true;
    }

   private:
    Waiter waiter_;
  };

  [[gnu::always_inline]] void wake() {
    const Lock lock;
    if (!committed_.empty()) {
      wake_locked(committed_.pop());
    } else if (vole_uses_waiter_lists && !polling_.empty()) {
      polling_.wake_first();
    } else {
      raised_ = true;
    }
  }

  Wait wait() { return Wait(*this); }

 private:
  [[gnu::always_inline]] bool lower() {
    const bool was_raised = raised_;
    raised_ = false;
    return was_raised;
  }

  RunnableQueue committed_;
  WaitList polling_;  // those that may be cancelled
  bool raised_ = false;
};

}  // namespace vole
