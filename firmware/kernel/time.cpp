#include "kernel/time.h"

#include "kernel/clock.h"
#include "kernel/scheduler.h"

namespace vole {
namespace {

Timer* earliest = nullptr;  // the pending timers, by deadline
uint32_t removals = 0;
bool clock_started = false;

void start_clock_once() {
  const Lock lock;
  if (clock_started) return;
  clock_started = true;
  clock_start();
}

}  // namespace

Duration now() {
  if (!clock_started) start_clock_once();
  return {clock_now()};
}

Duration deadline_after(Duration delay) {
  int64_t deadline = 0;
  if (__builtin_add_overflow(now().nanoseconds, delay.nanoseconds, &deadline)) deadline = INT64_MAX;
  return {deadline};
}

// The lock is held for one step of the search at a time. A removal may take away the place that the search
// has reached, so then it starts again.
void Timer::start(Duration deadline, Runnable* task) {
  vole_uses_wakers = true;
  if (!clock_started) start_clock_once();
  deadline_ = deadline;
  task_ = task;
  Timer** link = &earliest;
  for (uint32_t removals_seen = removals;;) {
    const Lock lock;
    if (removals != removals_seen) {
      removals_seen = removals;
      link = &earliest;
    }
    next_ = *link;
    if (next_ != nullptr && next_->deadline_ <= deadline) {
      link = &next_->next_;
      continue;
    }
    if (next_ != nullptr) next_->link_ = &next_;
    *link = this;
    link_ = link;
    if (link == &earliest) clock_set_alarm(deadline.nanoseconds);
    return;
  }
}

void Timer::unlink() {
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
  link_ = nullptr;
  ++removals;
}

bool Timer::cancel() {
  const Lock lock;
  return cancel_under_lock();
}

bool Timer::cancel_under_lock() {
  if (!pending()) return false;
  unlink();
  return true;
}

bool Timer::any_pending() { return earliest != nullptr; }

void Timer::expire() {
  const Duration time{clock_now()};
  for (;;) {
    {
      const Lock lock;
      Timer* timer = earliest;
      if (timer == nullptr) return;
      if (timer->deadline_ > time) {
        clock_set_alarm(timer->deadline_.nanoseconds);
        return;
      }
      // Once it is unlinked, its owner on the other core may end it.
      Runnable* task = timer->task_;
      timer->unlink();
      if (!vole_uses_threads || task != nullptr) {
        wake_locked(*task);
        continue;
      }
    }
    end_time_slice();
  }
}

void on_alarm() { Timer::expire(); }

}  // namespace vole
