#pragma once

#include "kernel/operation.h"

namespace vole {

// A flag that any context raises, to wake one waiter. Raising it several times with no waiter counts once.
class Signal {
 public:
  // The operation that ends when the flag is up, and lowers it.
  class Wait : public BasicOperation {
   public:
    explicit Wait(Signal& signal) : signal_(&signal) {}

    bool poll(Waker waker) {
      return signal_->slot_.poll(waker, [this] { return signal_->lower(); });
    }

    [[gnu::always_inline]] bool commit(Waker waker) {
      const Lock lock;
      if (signal_->lower()) return true;
      signal_->committed_.push(waker.task());
      return false;
    }

    void cancel() { signal_->slot_.clear(); }

   private:
    Signal* signal_;
  };

  [[gnu::always_inline]] void wake() {
    const Lock lock;
    if (!committed_.empty()) {
      wake_locked(committed_.pop());
    } else {
      raised_ = true;
      slot_.wake_under_lock();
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
  WakerSlot slot_;
  bool raised_ = false;
};

}  // namespace vole
