// Go's select statement. The lock is held for one case at a time, so a long statement delays no interrupt.
#include <new>

#include "kernel/go_channel.h"
#include "kernel/operation.h"

namespace vole {
namespace {

constexpr int no_case = -2;

[[gnu::noinline]] uint32_t random_below(uint32_t limit) {
  static uint32_t state = 0;
  state = state * 1664525 + 1013904223;
  return ((state >> 16) * limit) >> 16;
}

RunnableQueue& queue_of(const SelectCase& each) {
  return each.send ? each.channel->senders : each.channel->receivers;
}

[[gnu::always_inline]] inline const Runnable* last_partner(const SelectCase& each) {
  return each.send ? each.channel->receivers.last : each.channel->senders.last;
}

[[gnu::always_inline]] inline bool needs_no_partner(const SelectCase& each) {
  const GoChannel& channel = *each.channel;
  return channel.count != (each.send ? channel.capacity : 0) || channel.closed;
}

// A select's own waiters are no partners for it.
bool became_ready(const SelectCase& each, const Selection& own) {
  if (needs_no_partner(each)) return true;
  const Runnable* last = last_partner(each);
  for (const Runnable* waiter = last; waiter != nullptr;
       waiter = waiter->next == last ? nullptr : waiter->next) {
    if (waiter->kind != Runnable::Kind::select_case ||
        static_cast<const SelectWaiter*>(waiter)->selection != &own)
      return true;
  }
  return false;
}

// One of the cases that look ready, each as likely as the others, or null.
const SelectCase* pick_case(const SelectCase* each, const SelectCase* end) {
  const SelectCase* picked = nullptr;
  for (uint32_t ready = 0; each != end; ++each) {
    if (each->channel == nullptr) continue;
    if (!needs_no_partner(*each) && last_partner(*each) == nullptr) continue;
    if (++ready == 1 || random_below(ready) == 0) picked = each;
  }
  return picked;
}

[[gnu::always_inline]] inline Attempt try_case(const SelectCase& each) {
  const ChannelLock lock(*each.channel);
  return each.send ? try_send(*each.channel, each.value) : try_receive(*each.channel, each.value);
}

int run_ready_case(const SelectCase* cases, int count) {
  while (const SelectCase* each = pick_case(cases, cases + count)) {
    const Attempt attempt = try_case(*each);
    if (attempt != Attempt::must_wait) return 2 * static_cast<int>(each - cases) + static_cast<int>(attempt);
  }
  return no_case;
}

void leave(RunnableQueue& queue, SelectWaiter& waiter) {
  const LockIf lock(user_code_preempts());
  Runnable* next = waiter.next;
  if (next == nullptr) return;
  Runnable* previous = queue.last->next == &waiter ? queue.last : waiter.previous;
  previous->next = next;
  if (next->kind == Runnable::Kind::select_case) static_cast<SelectWaiter*>(next)->previous = previous;
  if (queue.last == &waiter) queue.last = next == &waiter ? nullptr : previous;
}

[[gnu::always_inline]] inline GoTimer* timer_of(const SelectCase& each) {
  return vole_uses_go_timers && each.channel != nullptr ? each.channel->timer : nullptr;
}

// Returns whether any was due.
bool fire_timers(const SelectCase* cases, int count) {
  bool fired = false;
  for (const SelectCase* each = cases; each != cases + count; ++each) {
    if (GoTimer* timer = timer_of(*each)) fired |= fire_if_due(*timer);
  }
  return fired;
}

// A loop that is always late for its ticker never has to wait. It is written as one that waits, so the other
// goroutines get their turn all the same.
void yield_for_late_timer() {
  const Executor& executor = this_executor();
  if (executor.ready_tasks.empty() || (vole_uses_handlers && in_interrupt())) return;
  if (!vole_uses_jobs || !executor.in_job) vole_go_yield();
}

// Later than any deadline, the last moment there is included.
constexpr uint64_t never = UINT64_MAX;

// Needs the lock.
[[gnu::always_inline]] inline bool is_due_before(const GoTimer& timer, uint64_t deadline) {
  return timer.due != 0 && static_cast<uint64_t>(timer.due) < deadline;
}

// When the first of the channels' timers is due.
uint64_t earliest_timer(const SelectCase* cases, int count) {
  uint64_t earliest = never;
  for (const SelectCase* each = cases; each != cases + count; ++each) {
    const GoTimer* timer = timer_of(*each);
    if (timer == nullptr) continue;
    const LockIf lock(user_code_preempts());
    if (is_due_before(*timer, earliest)) earliest = timer->due;
  }
  return earliest;
}

// Joins the queue of each case. Returns false if something changed meanwhile and no wake is on its way.
bool join_queues(const SelectCase* cases, int count, Selection& selection, uint64_t deadline) {
  auto* waiters = reinterpret_cast<SelectWaiter*>(&selection + 1);
  for (int index = 0; index < count; ++index) {
    const SelectCase& each = cases[index];
    if (each.channel == nullptr) continue;
    const GoTimer* timer = timer_of(each);
    const LockIf lock(kernel_is_preempted());
    if (user_code_preempts() || vole_uses_go_timers) {
      if (!selection.open()) break;
      if (became_ready(each, selection) || (timer != nullptr && is_due_before(*timer, deadline))) {
        selection.chosen = Selection::look_again;
        if (vole_uses_go_timers) selection.timer.silence();
        return false;
      }
    }
    SelectWaiter& waiter = waiters[index];
    RunnableQueue& queue = queue_of(each);
    waiter.kind = Runnable::Kind::select_case;
    waiter.index = index;
    waiter.selection = &selection;
    waiter.value = each.value;
    waiter.previous = queue.last;
    if (timer != nullptr) waiter.setting = timer->setting;
    queue.push(waiter);
  }
  return true;
}

// Waits until a partner completes one of the cases, or until they are worth another look.
int wait_for_case(const SelectCase* cases, int count) {
  vole_uses_select = true;
  begin_go_wait();
  Goroutine& goroutine = this_goroutine();
  if (has_turn_due(goroutine)) {
    await_turn();
    return no_case;
  }
  const size_t bytes = sizeof(Selection) + count * sizeof(SelectWaiter);
  void* scratch = detail::goroutine_scratch(bytes);
  auto& selection = *new (scratch) Selection;
  auto* waiters = reinterpret_cast<SelectWaiter*>(&selection + 1);
  for (int index = 0; index < count; ++index) waiters[index].next = nullptr;
  selection.goroutine = &goroutine;
  const uint64_t deadline = vole_uses_go_timers ? earliest_timer(cases, count) : never;
  if (vole_uses_go_timers && deadline != never) {
    vole_uses_parking = true;
    selection.timed = true;
    selection.timer.start({static_cast<int64_t>(deadline)}, &goroutine);
  }
  const bool completed = join_queues(cases, count, selection, deadline) && await_turn() != 0;
  if (vole_uses_go_timers && selection.timed) selection.timer.cancel();
  for (int index = 0; index < count; ++index) {
    if (cases[index].channel != nullptr) leave(queue_of(cases[index]), waiters[index]);
  }
  return selection.chosen < 0 ? no_case : 2 * selection.chosen + (completed ? 1 : 0);
}

}  // namespace
}  // namespace vole

int vole_go_select(const vole::SelectCase* cases, int count, bool block) {
  for (bool owes_turn = block;; owes_turn = false) {
    if (vole_uses_go_timers && vole::fire_timers(cases, count) && owes_turn) vole::yield_for_late_timer();
    int result = vole::run_ready_case(cases, count);
    if (result != vole::no_case || !block) return result;
    result = vole::wait_for_case(cases, count);
    if (result != vole::no_case) return result;
  }
}
