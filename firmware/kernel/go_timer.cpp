// The timers of Go's package time.
//
// A timer that feeds a channel is in no list. Whoever looks at the channel fires it if it is due, and whoever
// waits for the channel sleeps until then. So it runs on the receiver's thread, a stopped one leaves no stale
// value, and one that nobody refers to is collected. Only a timer that calls a function sets an alarm itself.
#include <new>

#include "heap/heap.h"
#include "kernel/go_channel.h"
#include "kernel/operation.h"
#include "kernel/time.h"

namespace vole {

struct GoTimer {
  int64_t due = 0;  // 0 while stopped
  int64_t period = 0;
  Closure<int64_t>* fire = nullptr;  // takes how late it is
  GoChannel* channel = nullptr;
};

namespace {

// Pinned from when it is set until it has run or is stopped.
struct CallbackTimer : GoTimer, Job {
  Timer alarm;

  void unpin_if_idle() {
    const Lock lock;
    if (!alarm.pending() && next == nullptr) unpin(this);
  }
};

void run_callback(Job& job) {
  auto& timer = static_cast<CallbackTimer&>(job);
  (*timer.fire)(0);
  timer.unpin_if_idle();
}

bool set_callback(CallbackTimer& timer, int64_t due) {
  const bool was_pending = timer.alarm.cancel();
  if (due == 0) {
    timer.unpin_if_idle();
  } else {
    timer.alarm.start({due}, &timer);
    pin(&timer);
  }
  return was_pending;
}

bool set_channel_timer(GoTimer& timer, int64_t due, int64_t period) {
  bool was_pending = false;
  {
    const ChannelLock lock(*timer.channel);
    was_pending = timer.due != 0 || timer.channel->count != 0;
    if (timer.channel->count != 0) try_receive(*timer.channel, nullptr);
    timer.due = due;
    timer.period = period;
  }
  for (;;) {
    const Lock lock;
    if (!recall_receiver(*timer.channel)) return was_pending;
  }
}

}  // namespace

int64_t due_time(const GoTimer& timer) { return timer.due; }

void fire_if_due(GoTimer& timer) {
  int64_t due = 0;
  int64_t period = 0;
  {
    const Lock lock;
    due = timer.due;
    period = timer.period;
  }
  if (due == 0) return;
  const int64_t late = now().nanoseconds - due;
  if (late < 0) return;
  // A ticker drops the beats that nobody took.
  int64_t next = 0;
  if (period != 0) {
    const int64_t missed =
        late < period ? 0 : late - static_cast<int64_t>(static_cast<uint64_t>(late) % period);
    if (__builtin_add_overflow(due + missed, period, &next)) next = INT64_MAX;
  }
  {
    const Lock lock;
    if (timer.due != due) return;
    timer.due = next;
  }
  (*timer.fire)(late);
}

}  // namespace vole

extern "C" {

int64_t vole_go_now() { return vole::now().nanoseconds; }

void vole_go_sleep(int64_t nanoseconds) { vole::park(vole::sleep({nanoseconds})); }

vole::GoTimer* vole_go_new_channel_timer(vole::Closure<int64_t>* fire, vole::GoChannel* channel) {
  vole_uses_go_timers = true;
  void* memory = vole_alloc(sizeof(vole::GoTimer), vole::layout_all_pointers);
  channel->timer = new (memory) vole::GoTimer{.fire = fire, .channel = channel};
  return channel->timer;
}

vole::GoTimer* vole_go_new_callback_timer(vole::Closure<int64_t>* fire) {
  vole_uses_jobs = true;
  auto* timer = new (vole_alloc(sizeof(vole::CallbackTimer), vole::layout_all_pointers)) vole::CallbackTimer;
  timer->fire = fire;
  timer->kind = vole::Runnable::Kind::job;
  timer->thread = vole::this_thread_index();
  timer->run = vole::run_callback;
  return timer;
}

// A due time of 0 stops the timer. Returns whether it was pending.
bool vole_go_set_timer(vole::GoTimer* timer, int64_t due, int64_t period) {
  if (vole_uses_jobs && timer->channel == nullptr)
    return vole::set_callback(*static_cast<vole::CallbackTimer*>(timer), due);
  return vole_uses_go_timers && vole::set_channel_timer(*timer, due, period);
}

// For the C library.
uint64_t vole_now_ns() { return vole::now().nanoseconds; }

void vole_sleep_ns(uint64_t nanoseconds) {
  vole::block(vole::sleep({nanoseconds > INT64_MAX ? INT64_MAX : static_cast<int64_t>(nanoseconds)}));
}
}
