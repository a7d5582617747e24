#pragma once

#include <functional>
#include <vector>

#include "sim/core/time.h"

namespace vole::sim {

class Core;
class Timer;

// Keeps simulated time and the things that are to happen in it. Timers that are due together fire in the
// order that they were set, so a run repeats exactly.
class Scheduler {
 public:
  // Never goes back, though one of two cores may be a few cycles behind the other.
  Time now();
  Time next_due() const { return next_due_; }
  // Moves time on to `time`, firing every timer that is due on the way.
  void advance_to(Time time);

  // Runs a core until `end` at the latest, or until the next timer is due. Meanwhile its cycles move time.
  void run(Core& core, Time end);
  void set_running(Core* core);
  Core* running() const { return running_; }
  // Makes the running core hand back control after its current instruction.
  void end_slice();

 private:
  friend class Timer;
  void add(Timer& timer);
  void remove(Timer& timer);

  Time now_ = 0;
  Time next_due_ = never;
  Core* running_ = nullptr;
  std::vector<Timer*> timers_;  // Soonest last.
};

// Calls a function once, at a simulated time.
class Timer {
 public:
  Timer(Scheduler& scheduler, std::function<void()> action)
      : scheduler_(scheduler), action_(std::move(action)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  // Replaces any earlier setting. `never` cancels.
  void fire_at(Time time);
  void fire_in(Time span) { fire_at(later(scheduler_.now(), span)); }
  void cancel() { fire_at(never); }
  bool armed() const { return due_ != never; }

 private:
  friend class Scheduler;
  Scheduler& scheduler_;
  std::function<void()> action_;
  Time due_ = never;
};

// Counts a clock's ticks by arithmetic on the time, so that counting costs nothing while the chip sleeps.
class TickCounter {
 public:
  explicit TickCounter(Scheduler& scheduler) : scheduler_(scheduler) {}

  uint64_t count() const { return base_count_ + rate_.ticks_in(scheduler_.now() - base_time_); }
  void set_count(uint64_t count);
  Rate rate() const { return rate_; }
  void set_rate(Rate rate);
  // When the count reaches `count` at the present rate.
  Time time_of(uint64_t count) const;

 private:
  Scheduler& scheduler_;
  Rate rate_;
  Time base_time_ = 0;
  uint64_t base_count_ = 0;
};

}  // namespace vole::sim
