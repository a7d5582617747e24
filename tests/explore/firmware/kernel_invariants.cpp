// lint: -fno-access-control
#include "invariants.h"
#include "kernel/go_channel.h"
#include "kernel/inspection.h"

namespace vole::explore {
namespace {

// No scenario has more threads, and looking at every index would take longer than most scenarios do.
constexpr int most_threads = 10;
constexpr int most_watched = 6;

const WaitList* lists[most_watched];
int list_count = 0;
const GoChannel* channels[most_watched];
int channel_count = 0;

template <typename Visit>
void for_each_thread(Visit visit) {
  if (!vole_uses_threads) return visit(main_executor);
  for (int index = 0; index < most_threads; ++index) {
    if (executors[index] == nullptr) continue;
    expect(executors[index]->index == index, "a thread has another's index");
    visit(*executors[index]);
  }
}

template <typename Visit>
void for_each_in(const RunnableQueue& queue, const char* failure, Visit visit) {
  int length = 0;
  for (const Runnable* task = queue.last; task != nullptr;
       task = task->next == queue.last ? nullptr : task->next) {
    expect(task->next != nullptr && ++length < longest_list, failure);
    visit(*task);
  }
}

void check_wakeable(const Runnable& task) {
  expect(task.kind <= Runnable::Kind::blocked_thread, "a waker points to something that is no task");
  expect(!vole_uses_threads || (task.thread < most_threads && executors[task.thread] != nullptr),
         "a waker points to a thread that has ended");
}

void check_run_queue(const Executor& thread) {
  for_each_in(thread.ready_tasks, "a run queue is not a ring", [&](const Runnable& task) {
    expect(!vole_uses_threads || task.thread == thread.index, "a task is in another thread's run queue");
    expect(task.kind == Runnable::Kind::goroutine || task.kind == Runnable::Kind::job,
           "a run queue holds something that cannot run");
  });
}

void check_thread_list() {
  if (!vole_uses_threads || !inspection::threads_are_sorted()) return;
  int missing = 0;
  for_each_thread([&](const Executor& thread) {
    const bool is_listed = (thread.state & Executor::unlisted) == 0;
    expect(is_listed || thread.state != Executor::unlisted, "a thread that can run is not listed");
    missing += is_listed ? 1 : 0;
  });
  for (const Executor* thread = inspection::first_listed_thread(); thread != nullptr;
       thread = thread->next_listed) {
    expect(--missing >= 0 && executors[thread->index] == thread && (thread->state & Executor::unlisted) == 0,
           "the scheduler lists a thread that it should not");
    expect(thread->next_listed == nullptr || thread->next_listed->priority <= thread->priority,
           "the scheduler's list is out of order");
  }
  expect(missing == 0, "the scheduler's list has lost a thread");
}

// A loop in the tree would break a link, so this ends. It keeps its own stack, so that the program's has a
// bound.
void check_timers(const Timer* root) {
  const Timer* unvisited[16] = {root};
  for (int count = root != nullptr ? 1 : 0; count != 0;) {
    const Timer& timer = *unvisited[--count];
    for (Timer* const& child : timer.children_) {
      if (child == nullptr) continue;
      expect(child->link_ == &child && child != root && count < 16, "the timers do not form a tree");
      expect(child->deadline_ >= timer.deadline_, "a timer is due before its parent");
      unvisited[count++] = child;
    }
    if (timer.task_ != nullptr) check_wakeable(*timer.task_);
  }
}

void check_waiters(const WaitList& list) {
  int length = 0;
  for (const Waiter* waiter = list.first(); waiter != nullptr;
       waiter = waiter->next == list.first() ? nullptr : waiter->next) {
    expect(waiter->next != nullptr && waiter->next->previous == waiter && ++length < longest_list,
           "a list of waiters is not a ring");
    check_wakeable(*waiter->task);
  }
}

// A select stays in the queues of its other cases for a while, so only plain waiters say anything.
void check_channel(const GoChannel& channel) {
  expect(channel.count <= channel.capacity && (channel.first < channel.capacity || channel.first == 0),
         "a channel's buffer is out of bounds");
  const auto check_queue = [&](const RunnableQueue& queue, bool could_go_on) {
    for_each_in(queue, "a channel's queue is not a ring", [&](const Runnable& waiter) {
      if (waiter.kind == Runnable::Kind::select_case) return;
      check_wakeable(waiter);
      expect(!could_go_on || channel.closed, "a goroutine waits for a channel that is ready");
    });
  };
  check_queue(channel.receivers, channel.count != 0);
  check_queue(channel.senders, channel.count != channel.capacity);
}

}  // namespace

void watch(const WaitList& list) {
  expect(list_count < most_watched, "too many lists are watched");
  lists[list_count++] = &list;
}

void check_waiters_left() {
  const Lock lock;
  while (list_count != 0) expect(lists[--list_count]->empty(), "a waiter is left in a list");
}

}  // namespace vole::explore

using namespace vole;
using namespace vole::explore;

void explore_watch_channel(const GoChannel* channel) {
  expect(channel_count < most_watched, "too many channels are watched");
  channels[channel_count++] = channel;
}

void explore_check_running() {
  const Lock lock;
  for_each_thread(check_run_queue);
  check_thread_list();
  check_timers(inspection::first_timer());
  check_timers(inspection::first_loose_timer());
  for (int index = 0; index < list_count; ++index) check_waiters(*lists[index]);
  for (int index = 0; index < channel_count; ++index) check_channel(*channels[index]);
}

void explore_check_at_rest() {
  explore_check_running();
  const Lock lock;
  expect(!any_timer_pending(), "a timer is left pending");
  for_each_thread(
      [](const Executor& thread) { expect(thread.lends_to == nullptr, "a priority is left lent"); });
  for (int index = 0; index < channel_count; ++index)
    expect(channels[index]->receivers.empty() && channels[index]->senders.empty(),
           "a waiter is left in a channel");
}
