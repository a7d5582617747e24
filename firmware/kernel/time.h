// Time, and operations that wait for it.
#pragma once

#include <stdint.h>

#include "kernel/operation.h"

namespace vole {

// A span of time. A moment is the span since the clock started.
struct Duration {
  int64_t nanoseconds = 0;

  friend constexpr bool operator==(Duration a, Duration b) = default;
  friend constexpr bool operator<(Duration a, Duration b) { return a.nanoseconds < b.nanoseconds; }
  friend constexpr bool operator>(Duration a, Duration b) { return b < a; }
  friend constexpr bool operator<=(Duration a, Duration b) { return !(b < a); }
  friend constexpr bool operator>=(Duration a, Duration b) { return !(a < b); }
  friend constexpr Duration operator+(Duration a, Duration b) { return {a.nanoseconds + b.nanoseconds}; }
  friend constexpr Duration operator-(Duration a, Duration b) { return {a.nanoseconds - b.nanoseconds}; }
  friend constexpr Duration operator*(Duration a, int64_t factor) { return {a.nanoseconds * factor}; }
};

constexpr Duration nanoseconds(int64_t count) { return {count}; }
constexpr Duration microseconds(int64_t count) { return {count * 1'000}; }
constexpr Duration milliseconds(int64_t count) { return {count * 1'000'000}; }
constexpr Duration seconds(int64_t count) { return {count * 1'000'000'000}; }

// Any context. The first call starts the clock.
Duration now();

// The moment that lies `delay` ahead, or the last moment there is.
Duration deadline_after(Duration delay);

// Wakes a task once, at a deadline. Timers with the same deadline expire in the order in which they started.
// Any context may call any member, and several may do so at once.
//
// The timers form a binary tree in which none is due before its parent. Adding or removing one means merging
// two such trees, which takes a number of steps that is logarithmic in the number of timers. That is too long
// for the lock, so every change follows this protocol:
//
//   1. It takes effect at one moment, under a TimerLock. All that a caller can see changes there, and a timer
//      that is cancelled or expires is out of the tree, so its memory is free.
//   2. It leaves a note of the merging that is still to do, which is done one step for each hold of the lock.
//   3. There is one note at a time. Whoever wants a TimerLock first finishes the note that it finds.
//
// So nobody starts again or waits for a preempted thread, and a thread may be deleted at any point.
//
// A timer must not move or end from `start` until it has expired or `cancel` has returned.
class Timer {
 public:
  // A pending timer moves to the new deadline. A null task stands for the end of a time slice.
  void start(Duration deadline, Runnable* task);
  // Returns whether it was pending. Under the lock it is safe, but may finish another's note in one stretch.
  bool cancel();
  [[nodiscard]] bool pending() const { return task_ != nullptr; }

  // The same two, for a caller that changes data of its own at the same moment. They need a TimerLock, which
  // serves for one call. A start needs the clock to be running, and finish_timer_change after it.
  void start_locked(Duration deadline, Runnable& task);
  bool cancel_locked();

  // Keeps it from waking its task, in a few instructions, and returns whether it was pending. It stays in the
  // tree, so its owner must still cancel it. Needs the lock.
  bool silence() {
    const bool was_pending = pending();
    task_ = nullptr;
    return was_pending;
  }

 private:
  friend class TimerTree;
  friend class Sleep;

  // Aligning this to 8 would add padding to every operation that holds a timer.
  [[gnu::packed, gnu::aligned(4)]] int64_t deadline_ = 0;
  uint32_t order_ = 0;      // counts starts, to break ties
  Timer** link_ = nullptr;  // what points to this one in the tree
  Timer* children_[2] = {};
  Runnable* volatile task_ = nullptr;
};

// Takes the kernel's lock with no change of the timers left unfinished.
uint32_t enter_lock_between_timer_changes();

class TimerLock {
 public:
  [[gnu::always_inline]] TimerLock() : state_(enter_lock_between_timer_changes()) {}
  [[gnu::always_inline]] ~TimerLock() { leave_lock(state_); }
  TimerLock(const TimerLock&) = delete;
  TimerLock& operator=(const TimerLock&) = delete;

 private:
  uint32_t state_;
};

inline void finish_timer_change() { const TimerLock lock; }

// Whether the alarm may still wake a task. Needs the lock.
bool any_timer_pending();

// The operation that ends at a deadline, and never before.
class Sleep : public BasicOperation {
 public:
  // So `park` need not clear it, which would delay the sleeper.
  static constexpr bool ends_without_pointers = true;

  explicit Sleep(Duration deadline) { timer_.deadline_ = deadline.nanoseconds; }

  bool poll(Waker waker) {
    if (started_) return !timer_.pending();
    started_ = true;
    timer_.start({timer_.deadline_}, &waker.task());
    return false;
  }

  void cancel() { timer_.cancel(); }
  static bool withdraw() { return true; }

 private:
  Timer timer_;
  bool started_ = false;
};

inline Sleep sleep_until(Duration deadline) { return Sleep(deadline); }
inline Sleep sleep(Duration delay) { return Sleep(deadline_after(delay)); }

// A steady beat: lateness does not add up.
class Ticker {
 public:
  // The operation that waits for a beat. If it is abandoned, the next one waits for the same beat.
  class Tick : public Sleep {
   public:
    explicit Tick(Ticker& ticker) : Sleep(ticker.next_), ticker_(&ticker) {}
    void result() { ticker_->next_ = ticker_->next_ + ticker_->period_; }

   private:
    Ticker* ticker_;
  };

  explicit Ticker(Duration period) : period_(period), next_(deadline_after(period)) {}
  Tick next() { return Tick(*this); }

 private:
  Duration period_;
  Duration next_;
};

}  // namespace vole
