#include "kernel/time.h"

#include "kernel/clock.h"
#include "kernel/inspection.h"
#include "kernel/scheduler.h"

namespace vole {
namespace {

bool clock_started = false;

// Its address stands for the end of a time slice.
const Runnable slice_end;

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

// The tree and the note that kernel/time.h describes. All of it needs the lock.
//
// A merge goes down from the top. At each place the earlier of two roots stays, and the other tree goes on
// into one of its children. That child is picked at random, and a random way down any binary tree is short.
// So no pattern of deadlines is slow, and nothing has to be balanced.
class TimerTree {
 public:
  [[nodiscard]] bool empty() const {
    return root_ == nullptr && loose_ == nullptr && newcomer_ == nullptr && !owes_wake();
  }
  [[nodiscard]] bool has_note() const { return has_note_; }
  [[nodiscard]] const Timer* root() const { return root_; }
  [[nodiscard]] const Timer* loose() const { return loose_; }

  [[nodiscard, gnu::always_inline]] bool owes_wake() const { return two_cores() && expired_ != nullptr; }

  // The rest of the note, in order: wake, merge the loose tree, merge the newcomer, and set the alarm for it.
  [[gnu::always_inline]] void take_step() {
    if (owes_wake()) return wake_owed();
    if (loose_ == nullptr) {
      Timer* newcomer = newcomer_;
      if (newcomer == nullptr || newcomer->link_ != nullptr) {
        has_note_ = false;
        newcomer_ = nullptr;
        if (newcomer != nullptr && newcomer == root_) clock_set_alarm(newcomer->deadline_);
        return;
      }
      loose_ = newcomer_;
      place_ = &root_;
    }
    Timer* stays = loose_;
    Timer* goes_on = *place_;
    if (goes_on != nullptr && comes_before(*goes_on, *stays)) {
      stays = goes_on;
      goes_on = loose_;
    }
    *place_ = stays;
    stays->link_ = place_;
    loose_ = goes_on;
    if (branches()) random_ = random_ * 1664525 + 1;
    place_ = &stays->children_[branches() ? random_ >> 31 : 0];
  }

  // These three need the last note to be finished. A removal and an addition may share one.
  [[gnu::always_inline]] void add(Timer& timer) {
    if (branches()) timer.order_ = ++starts_;
    newcomer_ = &timer;
    has_note_ = true;
  }

  // One child takes the timer's place, and the other is left to be merged with it.
  [[gnu::always_inline]] void remove(Timer& timer) {
    Timer* heir = timer.children_[0];
    Timer** link = timer.link_;
    *link = heir;
    if (heir != nullptr) heir->link_ = link;
    timer.link_ = nullptr;
    timer.children_[0] = nullptr;
    if (!branches()) return;
    place_ = link;
    loose_ = timer.children_[1];
    has_note_ = loose_ != nullptr;
    timer.children_[1] = nullptr;
  }

  // Removes the first timer and returns it, if it is due. Otherwise it sets the alarm for it.
  [[gnu::always_inline]] Timer* take_due(int64_t time) {
    Timer* first = root_;
    if (first == nullptr) return nullptr;
    if (first->deadline_ > time) {
      clock_set_alarm(first->deadline_);
      return nullptr;
    }
    remove(*first);
    return first;
  }

  // For a timer that take_due has returned. Returns whether it ends a time slice, and otherwise wakes its
  // task. With two cores that is left to the note, since a wake across cores is as much as one hold of the
  // lock allows.
  [[gnu::always_inline]] bool expire(Timer& timer) {
    if (vole_uses_threads && timer.task_ == &slice_end) {
      release_task(timer);
      return true;
    }
    if (two_cores()) {
      expired_ = &timer;
      has_note_ = true;
    } else {
      wake_task(timer);
    }
    return false;
  }

  [[gnu::always_inline]] void wake_owed() {
    Timer& timer = *expired_;
    expired_ = nullptr;
    has_note_ = loose_ != nullptr;
    wake_task(timer);
  }

 private:
  // This is the last touch: once the timer is not pending, its owner on the other core may end it.
  [[gnu::always_inline]] static Runnable* release_task(Timer& timer) {
    Runnable* task = timer.task_;
    asm volatile("" ::: "memory");
    timer.task_ = nullptr;
    return task;
  }

  [[gnu::always_inline]] static void wake_task(Timer& timer) {
    if (Runnable* task = release_task(timer)) wake_locked(*task);
  }

  // A program with one task has only the few timers of one wait. Its tree is a sorted list, which takes less
  // code.
  [[gnu::always_inline]] static bool branches() {
    return vole_go_starts_goroutines || vole_uses_jobs || vole_uses_threads;
  }

  [[gnu::always_inline]] static bool comes_before(const Timer& a, const Timer& b) {
    if (!branches()) return a.deadline_ <= b.deadline_;
    return a.deadline_ != b.deadline_ ? a.deadline_ < b.deadline_
                                      : static_cast<int32_t>(a.order_ - b.order_) < 0;
  }

  bool has_note_ = false;
  Timer* root_ = nullptr;
  Timer* loose_ = nullptr;  // a tree that is still to be merged with the one at `place_`
  Timer** place_ = nullptr;
  Timer* newcomer_ = nullptr;
  Timer* expired_ = nullptr;  // out of the tree, and pending until its task is woken
  uint32_t starts_ = 0;
  uint32_t random_ = 0;
};

constinit static TimerTree timers;

[[gnu::noinline]] uint32_t enter_lock_between_timer_changes() {
  for (;;) {
    const uint32_t state = enter_lock();
    if (!timers.has_note()) return state;
    timers.take_step();
    leave_lock(state);
  }
}

bool any_timer_pending() { return !timers.empty(); }

const Timer* inspection::first_timer() { return timers.root(); }
const Timer* inspection::first_loose_timer() { return timers.loose(); }

void Timer::start_locked(Duration deadline, Runnable& task) {
  vole_uses_wakers = true;
  if (link_ != nullptr) timers.remove(*this);
  deadline_ = deadline.nanoseconds;
  task_ = &task;
  timers.add(*this);
}

void Timer::start(Duration deadline, Runnable* task) {
  if (!clock_started) start_clock_once();
  if (vole_uses_threads && task == nullptr) task = const_cast<Runnable*>(&slice_end);
  {
    const TimerLock lock;
    start_locked(deadline, *task);
  }
  finish_timer_change();
}

bool Timer::cancel_locked() {
  if (link_ != nullptr) timers.remove(*this);
  return silence();
}

// The alarm may now be early, which does no harm. So the note can wait for whoever comes next.
bool Timer::cancel() {
  const TimerLock lock;
  return cancel_locked();
}

void on_alarm() {
  const int64_t time = clock_now();
  for (;;) {
    const uint32_t state = enter_lock();
    if (timers.has_note()) [[unlikely]] {
      leave_lock(state);
      finish_timer_change();
      continue;
    }
    Timer* due = timers.take_due(time);
    const bool ends_slice = due != nullptr && timers.expire(*due);
    leave_lock(state);
    if (due == nullptr) return;
    if (ends_slice) {
      end_time_slice();
    } else if (two_cores()) {
      const Lock lock;
      if (timers.owes_wake()) timers.wake_owed();
    }
  }
}

}  // namespace vole
