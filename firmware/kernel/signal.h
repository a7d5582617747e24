#pragma once

#include "kernel/operation.h"

namespace vole {

// A flag that any context raises and one task waits for. Raising it several times counts once.
class Signal {
 public:
  // The operation that ends when the flag is up, and lowers it.
  class Wait : public BasicOperation {
   public:
    explicit Wait(Signal& signal) : signal_(&signal) {}

    [[gnu::always_inline]] bool poll(Waker waker) {
      Signal& signal = *signal_;
      return signal.slot_.poll(waker, [&]() __attribute__((always_inline)) {
        const bool raised = signal.raised_;
        signal.raised_ = false;
        return raised;
      });
    }

    void cancel() { signal_->slot_.clear(); }

   private:
    Signal* signal_;
  };

  [[gnu::always_inline]] void wake() {
    const Lock lock;
    raised_ = true;
    slot_.wake_under_lock();
  }

  Wait wait() { return Wait(*this); }

 private:
  WakerSlot slot_;
  bool raised_ = false;
};

}  // namespace vole
