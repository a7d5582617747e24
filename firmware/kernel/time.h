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

// Wakes a task once, at a deadline. It must not move or end while it is pending. Any context.
class Timer {
 public:
  // It must not be pending. A null task stands for the end of a time slice.
  void start(Duration deadline, Runnable* task);
  // Returns whether it was pending.
  bool cancel();
  bool cancel_under_lock();
  [[nodiscard]] bool pending() const { return link_ != nullptr; }

  static bool any_pending();
  // Wakes the tasks of those that are due.
  static void expire();

 private:
  void unlink();

  Duration deadline_;
  Timer* next_ = nullptr;
  Timer** volatile link_ = nullptr;  // what points to this one
  Runnable* task_ = nullptr;
};

// The operation that ends at a deadline, and never before.
class Sleep : public BasicOperation {
 public:
  explicit Sleep(Duration deadline) : deadline_(deadline) {}

  bool poll(Waker waker) {
    if (started_) return !timer_.pending();
    started_ = true;
    timer_.start(deadline_, &waker.task());
    return false;
  }

  void cancel() { timer_.cancel(); }

 private:
  Duration deadline_;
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
