// The operation behind every bus: wait for one's turn, then move the transfer on each time that the
// peripheral's interrupt comes.
//
// Handlers only silence their interrupt and wake the task. The work is done in the task's own turn, which is
// the only time that a goroutine's stack is in place, and the same steps serve a caller that has to spin.
#pragma once

#include "drivers/types.h"
#include "kernel/mutex.h"
#include "kernel/time.h"

namespace vole {

// What the users of one peripheral share.
struct Gate {
  Mutex mutex;
  WakerSlot slot;
};

// Whether the caller is a handler, or has masked interrupts.
[[gnu::always_inline]] inline bool cannot_wait() {
  const uint32_t before = mask_interrupts();
  const bool masked = before == mask_interrupts();
  restore_interrupts(before);
  return masked || in_interrupt();
}

// Spins for at least this long.
inline void spin_for(Duration delay) {
  for (const Duration end = deadline_after(delay); now() <= end;) {
  }
}

// Steps derive from this, and add:
//
//   Gate& gate()
//   bool advance()   Does what can be done without waiting, and returns whether the transfer has ended.
//   void arm()       Has the interrupt wake the gate's slot once advance() can do more, also if it can
//   already.
struct BasicSteps {
  // Once, with the gate held. If it sets `error`, the transfer ends there.
  static void begin() {}
  // Stops a transfer that has not ended. Afterwards the hardware no longer touches the buffers.
  static void abort() {}
  // Whether the gate may go to others now, and the transfer begin again later.
  static bool can_begin_again() { return false; }
  // Whether it takes less time than a sleep and a wake would.
  static bool brief() { return false; }
  // How long `progress` may stand still. Zero is for ever.
  static Duration patience() { return {}; }
  [[nodiscard]] Error result() const { return error; }

  size_t progress = 0;
  Error error = Error::none;
};

template <typename Steps>
class [[nodiscard]] Transfer {
 public:
  explicit Transfer(const Steps& steps) : steps_(steps), take_(steps_.gate().mutex) {}

  static void start() {}

  bool poll(Waker waker) {
    const bool first = !begun_;
    if (first && !take_.poll(waker)) return false;
    begun_ = true;
    const size_t before = steps_.progress;
    if ((!first || begin(steps_)) && !steps_.advance()) {
      if (!has_stalled(waker, first || steps_.progress != before)) {
        steps_.gate().slot.poll(waker, [] { return false; });
        steps_.arm();
        return false;
      }
      time_out(steps_);
    }
    steps_.gate().slot.poll(waker, [] { return true; });
    release();
    return true;
  }

  void cancel() {
    if (!begun_) return take_.cancel();
    steps_.abort();
    steps_.gate().slot.clear();
    release();
  }

  bool withdraw() {
    if (begun_ && !steps_.can_begin_again()) return false;
    cancel();
    begun_ = false;
    take_ = Mutex::Take(steps_.gate().mutex);
    return true;
  }

  auto result() { return steps_.result(); }

  // For Go, whose programs also use buses in handlers: parks the goroutine if it can, and otherwise spins.
  [[gnu::always_inline]] static auto run(Steps steps) {
    const bool must_spin = cannot_wait();
    if (must_spin || steps.brief()) {
      const StopBan ban;
      if (steps.gate().mutex.try_lock()) {
        spin(steps);
        steps.gate().mutex.unlock();
        return steps.result();
      }
    }
    if (!must_spin) return park(Transfer(steps));
    steps.error = Error::busy;
    return steps.result();
  }

 private:
  static bool begin(Steps& steps) {
    steps.begin();
    return steps.error == Error::none;
  }

  static void time_out(Steps& steps) {
    steps.abort();
    steps.error = Error::timeout;
  }

  static bool is_timed(Steps& steps) { return steps.patience() != Duration{}; }

  static void spin(Steps& steps) {
    if (!begin(steps)) return;
    Duration deadline;
    for (size_t seen = ~size_t{0}; !steps.advance(); seen = steps.progress) {
      if (!is_timed(steps)) continue;
      if (steps.progress != seen) deadline = deadline_after(steps.patience());
      // This code may have been interrupted for longer than its patience.
      if (now() > deadline) return steps.advance() ? void() : time_out(steps);
    }
  }

  // A task that was kept from running finds progress when it looks, so only the hardware's delays count.
  bool has_stalled(Waker waker, bool progressed) {
    if (!is_timed(steps_)) return false;
    if (!progressed) return !timer_.pending();
    timer_.start(deadline_after(steps_.patience()), &waker.task());
    return false;
  }

  void release() {
    if (is_timed(steps_)) timer_.cancel();
    steps_.gate().mutex.unlock();
  }

  Steps steps_;
  Mutex::Take take_;
  Timer timer_;
  bool begun_ = false;
};

// Runs `action` between transfers. Only a goroutine waits for that: a C++ task would hold up the very task
// that has the bus, so it gets Error::busy.
template <typename Action>
Error between_transfers(Gate& gate, Action action) {
  const StopBan ban;
  if (!gate.mutex.try_lock()) {
    if (cannot_wait() || (vole_uses_jobs && this_executor().in_job)) return Error::busy;
    park(gate.mutex.take());
  }
  const Error error = action();
  gate.mutex.unlock();
  return error;
}

}  // namespace vole
