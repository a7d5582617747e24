// The timers of Go's package time.
//
// A timer that feeds a channel sets no alarm. Whoever looks at the channel fires it if it is due, and whoever
// waits for the channel sleeps until then. So it runs on the receiver's thread, and one that nobody refers to
// is collected. Firing, stopping and resetting each take effect under one ChannelLock, so no value of an
// earlier setting arrives after Stop or Reset.
#include <new>

#include "heap/heap.h"
#include "kernel/go_channel.h"
#include "kernel/operation.h"
#include "kernel/time.h"

namespace vole {

// The timer behind time.AfterFunc. Its alarm wakes a job, which starts the function's goroutine.
//
// Two wakes of a job that is queued count once, but a timer that expires, is reset and expires again owes two
// calls. So `calls_` counts those that are promised and not yet made, the pending alarm's included.
class CallbackTimer : public Job {
 public:
  explicit CallbackTimer(Closure<>* call) : call_(call) {
    kind = Kind::job;
    thread = this_thread_index();
    run = [](Job& job) { static_cast<CallbackTimer&>(job).make_one_call(); };
  }

  bool set(int64_t due) {
    bool was_pending = false;
    {
      const TimerLock lock;
      was_pending = alarm_.pending();
      if (due == 0) {
        alarm_.cancel_locked();
      } else {
        alarm_.start_locked({due}, *this);
      }
      calls_ += (due != 0 ? 1 : 0) - (was_pending ? 1 : 0);
    }
    finish_timer_change();
    update_pin();
    return was_pending;
  }

 private:
  [[nodiscard]] bool owes_call() const { return calls_ > (alarm_.pending() ? 1 : 0); }

  // One call for each turn, so that a backlog does not start all its goroutines at once.
  void make_one_call() {
    bool owed = false;
    {
      const Lock lock;
      owed = owes_call();
      if (owed) --calls_;
      if (owes_call()) wake_locked(*this);
    }
    if (owed) (*call_)();
    update_pin();
  }

  // The collector sees neither the timers' tree nor the queue of ready tasks. Every change ends with a call
  // of this, and until then the timer is alive through the stack of whoever made the change.
  void update_pin() {
    const Lock lock;
    if (calls_ != 0 || next != nullptr) {
      pin(this);
    } else {
      unpin(this);
    }
  }

  Closure<>* call_;
  int calls_ = 0;
  Timer alarm_;
};

namespace {

// Has the oldest receiver look at the timer again, unless it has already seen this setting. A more urgent one
// is back in the queue at once, so this test is what ends the round.
bool recall_receiver(RunnableQueue& receivers, uint32_t setting) {
  const Lock lock;
  if (receivers.empty()) return false;
  const auto& oldest = *static_cast<SelectWaiter*>(receivers.last->next);
  if (static_cast<int32_t>(oldest.setting - setting) >= 0) return false;
  receivers.pop();
  if (oldest.selection->decide(Selection::look_again)) make_ready(*oldest.selection->goroutine);
  return true;
}

// A ticker drops the beats that nobody took.
int64_t next_beat(int64_t due, int64_t period, int64_t late) {
  if (period == 0) return 0;
  const int64_t missed =
      late < period ? 0 : late - static_cast<int64_t>(static_cast<uint64_t>(late) % period);
  int64_t next = 0;
  return __builtin_add_overflow(due + missed, period, &next) ? INT64_MAX : next;
}

}  // namespace

bool fire_if_due(GoTimer& timer) {
  int64_t due = 0;
  int64_t period = 0;
  uint32_t setting = 0;
  {
    const LockIf lock(user_code_preempts());
    due = timer.due;
    period = timer.period;
    setting = timer.setting;
  }
  if (due == 0) return false;
  const int64_t late = now().nanoseconds - due;
  if (late < 0) return false;
  const int64_t next = next_beat(due, period, late);
  uint64_t value[3] = {};  // a time.Time
  (*timer.read)(late, value);
  const ChannelLock lock(*timer.channel);
  if (user_code_preempts() && (timer.setting != setting || timer.due != due)) return false;
  timer.due = next;
  try_send(*timer.channel, value);
  return true;
}

}  // namespace vole

extern "C" {

int64_t vole_go_now() { return vole::now().nanoseconds; }

void vole_go_sleep(int64_t nanoseconds) { vole::park(vole::sleep({nanoseconds})); }

vole::GoTimer* vole_go_new_channel_timer(vole::Closure<int64_t, void*>* read, vole::GoChannel* channel) {
  vole_uses_go_timers = true;
  void* memory = vole_alloc(sizeof(vole::GoTimer), vole::layout_all_pointers);
  channel->timer = new (memory) vole::GoTimer{.read = read, .channel = channel};
  return channel->timer;
}

vole::CallbackTimer* vole_go_new_callback_timer(vole::Closure<>* call) {
  vole_uses_jobs = true;
  return new (vole_alloc(sizeof(vole::CallbackTimer), vole::layout_all_pointers)) vole::CallbackTimer(call);
}

// For these two, a due time of 0 stops the timer. They return whether it was pending.
bool vole_go_set_channel_timer(vole::GoTimer* timer, int64_t due, int64_t period) {
  if (!vole_uses_go_timers) return false;
  vole::GoChannel& channel = *timer->channel;
  bool was_pending = false;
  uint32_t setting = 0;
  {
    const vole::ChannelLock lock(channel);
    was_pending = timer->due != 0 || channel.count != 0;
    channel.count = 0;
    timer->due = due;
    timer->period = period;
    setting = ++timer->setting;
  }
  while (vole::recall_receiver(channel.receivers, setting)) {
  }
  return was_pending;
}

bool vole_go_set_callback_timer(vole::CallbackTimer* timer, int64_t due) {
  return vole_uses_jobs && timer->set(due);
}

// For the C library.
uint64_t vole_now_ns() { return vole::now().nanoseconds; }

void vole_sleep_ns(uint64_t nanoseconds) {
  vole::block(vole::sleep({nanoseconds > INT64_MAX ? INT64_MAX : static_cast<int64_t>(nanoseconds)}));
}
}
