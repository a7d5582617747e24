#include "sim/core/scheduler.h"

#include <algorithm>

#include "sim/core/core.h"

namespace vole::sim {

using Wide = __uint128_t;

uint64_t Rate::ticks_in(Time span) const {
  return running() ? static_cast<uint64_t>(Wide{span} * hertz / (Wide{divisor} * second)) : 0;
}

Time Rate::duration_of(uint64_t ticks) const {
  Wide scaled = 0;
  if (!running() || __builtin_mul_overflow(Wide{ticks} * divisor, Wide{second}, &scaled)) return never;
  return static_cast<Time>(std::min<Wide>((scaled + hertz - 1) / hertz, never));
}

Time Scheduler::now() {
  // Stopping short of the next timer lets it fire at its exact time, and devices never see it overdue.
  if (running_ != nullptr && next_due_ > now_) now_ = std::clamp(running_->time(), now_, next_due_ - 1);
  return now_;
}

void Scheduler::advance_to(Time time) {
  while (next_due_ <= time && !timers_.empty()) {
    Timer& timer = *timers_.back();
    now_ = std::max(now_, timer.due_);
    timer.cancel();
    timer.action_();
  }
  now_ = std::max(now_, time);
}

void Scheduler::run(Core& core, Time end) {
  running_ = &core;
  core.run_until(std::min(end, next_due_));
  now();
  running_ = nullptr;
}

void Scheduler::set_running(Core* core) { running_ = core; }

void Scheduler::end_slice() {
  if (running_ != nullptr) running_->stop_at(0);
}

void Scheduler::add(Timer& timer) {
  auto place = std::ranges::find_if(timers_, [&](const Timer* other) { return other->due_ <= timer.due_; });
  timers_.insert(place, &timer);
  next_due_ = timers_.back()->due_;
  if (running_ != nullptr) running_->stop_at(timer.due_);
}

void Scheduler::remove(Timer& timer) {
  std::erase(timers_, &timer);
  next_due_ = timers_.empty() ? never : timers_.back()->due_;
}

void Timer::fire_at(Time time) {
  if (time == due_) return;
  if (armed()) scheduler_.remove(*this);
  due_ = time;
  if (armed()) scheduler_.add(*this);
}

void TickCounter::set_count(uint64_t count) {
  base_time_ = scheduler_.now();
  base_count_ = count;
}

void TickCounter::set_rate(Rate rate) {
  if (rate == rate_) return;
  set_count(count());
  rate_ = rate;
}

Time TickCounter::time_of(uint64_t count) const {
  return later(base_time_, rate_.duration_of(count > base_count_ ? count - base_count_ : 0));
}

}  // namespace vole::sim
