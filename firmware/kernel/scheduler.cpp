// Which thread runs on each core. kernel/lending.h has priority inheritance.
//
// There is no idle thread. With nothing to run, a core sleeps on the stack of the thread that ran last.
#include "kernel/scheduler.h"

#include "heap/barrier.h"
#include "kernel/go_delivery.h"
#include "kernel/inspection.h"
#include "kernel/lending.h"
#include "kernel/stopping.h"
#include "kernel/time.h"

namespace vole {

// Stands for what core 1 runs until its first thread is ready.
constinit static Executor waiting_room = {.core = 1, .state = Executor::asleep | Executor::unlisted};

Executor* executors[max_threads] = {&main_executor};
#if VOLE_CORES > 1
Executor* volatile running_executors[VOLE_CORES] = {&main_executor, &waiting_room};
#else
Executor* volatile running_executors[VOLE_CORES] = {&main_executor};
#endif

namespace {

// The threads that want a turn, most urgent first. Each core runs the first that is its own and can run, or
// the thread to which that one lends its turn. A thread's `state` says where it stands:
//
//                          waits for a mutex
//        +-- READY -----------------------------------> LENDING
//        |   listed  <--------------------------------- listed, asleep
//        |    |   ^              woken                     |
//        |    |   | woken                                  |
//        |    v   |                                        |
//        |   WAITING                                       |
//        |   unlisted, asleep                              |
//        |    |                                            |
//        +----+---------> SUSPENDED <----------------------+
//                         unlisted. Sleeping and waking still set and clear `asleep`, which
//                         decides where it goes when it is resumed. An ended thread stays here.
//
// Finding a thread's place takes too long for the lock, so the list has states of its own:
//
//                    note_change                 a switch begins
//       SORTED ----------------------> STALE ----------------------> SORTING
//        |  ^                                                         |  ^
//        |  +--------------------- no change is left -----------------+  |
//        +------------------- a switch has to search --------------------+
//
//   SORTED    `head` is the first thread. Under the lock, the first two places may be changed directly. That
//             serves the usual wake, wait and switch.
//   STALE     Some threads are not where their state says. They are queued in `changes`.
//   SORTING   One core's switch moves those threads and searches the list, with interrupts enabled. Nobody
//   else
//             touches the links, though more changes may be noted.
//
// Unless the list is SORTED it starts at `unsorted_head`, and `head` points to `stale_marker`. That stand-in
// is asleep, more urgent than any thread and followed by itself. So it fails the conditions of every direct
// change, and those need no further test of the list's state.
struct ThreadList {
  Executor* head = &main_executor;
  Executor* unsorted_head = nullptr;
  RunnableQueue changes;  // of Executors
  volatile bool sorting = false;
};

constinit Executor stale_marker = {
    .priority = UINT8_MAX, .state = Executor::asleep, .next_listed = &stale_marker};
constinit ThreadList list;

uint32_t preemption_bans = 0;
Executor* ban_holder = nullptr;  // while there are any
uint16_t threads_started = 0;
volatile uint32_t switches_seen_in[VOLE_CORES] = {};  // the last collection during which each core switched
Duration time_slice = milliseconds(1);
Timer slice_timer;
bool slicing = true;
volatile bool slice_running = false;
Executor* turn_holders[VOLE_CORES] = {};  // whose turn this slice is; a more urgent thread may run at its end
volatile bool second_core_running = false;

[[gnu::always_inline]] inline unsigned cores() { return two_cores() ? 2 : 1; }
[[gnu::always_inline]] inline bool can_run(const Executor& thread) { return thread.state == 0; }
[[gnu::always_inline]] inline bool is_on(const Executor& thread, unsigned core) {
  return !two_cores() || thread.core == core;
}

[[gnu::always_inline]] inline bool is_asleep(const Executor& thread) {
  return (thread.state & Executor::asleep) != 0;
}
[[gnu::always_inline]] inline bool is_suspended(const Executor& thread) {
  return (thread.state & Executor::suspended) != 0;
}

[[gnu::always_inline]] inline bool is_listed(const Executor& thread) {
  return (thread.state & Executor::unlisted) == 0;
}

[[gnu::always_inline]] inline void mark_stale() {
  if (list.head == &stale_marker) return;
  list.unsorted_head = list.head;
  list.head = &stale_marker;
}

// Has the next switch put the thread behind its equals, or leave it out. Needs the lock.
[[gnu::noinline]] void note_change(Executor& thread) {
  mark_stale();
  if (thread.next == nullptr) list.changes.push(thread);
}

// If the thread changes again meanwhile, that is noted, and it comes here again.
void relist(Executor& thread) {
  if (is_listed(thread)) {
    Executor** link = &list.unsorted_head;
    while (*link != &thread) link = &(*link)->next_listed;
    *link = thread.next_listed;
  }
  const bool wanted = !is_suspended(thread) && (!is_asleep(thread) || thread.lends_to != nullptr);
  if (wanted) {
    Executor** link = &list.unsorted_head;
    while (*link != nullptr && (*link)->priority >= thread.priority) link = &(*link)->next_listed;
    thread.next_listed = *link;
    *link = &thread;
  }
  const Lock lock;
  thread.state = (thread.state & ~Executor::unlisted) | (wanted ? 0 : Executor::unlisted);
}

// The thread that gets this one's turn, or null.
Executor* end_of_chain(Executor* thread) {
  for (int step = 0; step < longest_chain && thread != nullptr; ++step) {
    if (can_run(*thread)) return thread;
    thread = creditor_of(*thread);
  }
  return nullptr;
}

Executor& pick(unsigned core) {
  Executor& running = *running_executors[core];
  if (preemption_bans != 0 && core == 0) {
    Executor* thread = end_of_chain(ban_holder);
    if (thread != nullptr && is_on(*thread, core)) return *thread;
    return is_on(*ban_holder, core) ? *ban_holder : running;
  }
  for (Executor* listed = list.unsorted_head; listed != nullptr; listed = listed->next_listed) {
    Executor* thread = end_of_chain(listed);
    if (thread != nullptr && is_on(*thread, core)) return *thread;
  }
  return running;
}

[[gnu::always_inline]] inline bool slice_can_start(unsigned core) {
  return slicing && turn_holders[core] == nullptr;
}

bool has_equal(const Executor& thread) {
  for (const Executor* next = thread.next_listed;
       is_listed(thread) && next != nullptr && next->priority == thread.priority; next = next->next_listed) {
    if (is_on(*next, thread.core)) return true;
  }
  return false;
}

// Waits until the other core has finished its own sorting.
void begin_sorting() {
  for (;;) {
    if (two_cores() && list.sorting) continue;
    const Lock lock;
    if (two_cores() && list.sorting) continue;
    list.sorting = true;
    mark_stale();
    return;
  }
}

Executor* take_change() {
  const Lock lock;
  if (list.changes.empty()) return nullptr;
  Runnable& change = list.changes.pop();
  change.next = nullptr;
  return &static_cast<Executor&>(change);
}

// Brings the list up to date, and makes the right thread this core's running one.
[[gnu::noinline]] Executor& choose_slowly(unsigned core) {
  begin_sorting();
  for (;;) {
    while (Executor* changed = take_change()) relist(*changed);
    Executor& chosen = pick(core);
    const bool shares = has_equal(chosen);
    bool starts_slice = false;
    {
      const Lock lock;
      if (!list.changes.empty()) continue;
      running_executors[core] = &chosen;
      list.head = list.unsorted_head;
      list.sorting = false;
      if (shares && slice_can_start(core)) {
        turn_holders[core] = &chosen;
        starts_slice = !slice_running;
        slice_running = true;
      }
    }
    if (starts_slice) slice_timer.start(deadline_after(time_slice), nullptr);
    return chosen;
  }
}

// For a thread that has masked interrupts, so that no switch on its core finds the list SORTING. It is left
// STALE, since only a switch chooses.
void sort_now() {
  begin_sorting();
  while (Executor* changed = take_change()) relist(*changed);
  const Lock lock;
  list.sorting = false;
  request_switch();
}

[[gnu::always_inline]] inline void request_switch_on(unsigned core) {
  if (core == this_core()) {
    request_switch();
  } else if (two_cores() && second_core_running) {
    interrupt_other_core();
  }
}

// The choice is left to the switch, so that the lock is not held for both.
[[gnu::noinline]] void reschedule() {
  request_switch();
  if (two_cores() && second_core_running) interrupt_other_core();
}

[[gnu::noinline]] void resume_behind_others(Executor& thread) {
  const uint8_t state = thread.state;
  if ((state & Executor::asleep) == 0) return;
  const unsigned core = two_cores() ? thread.core : 0;
  Executor* first = list.head;
  if (state == (Executor::asleep | Executor::unlisted) &&
      (first->next_listed == nullptr || first->next_listed->priority < thread.priority)) {
    thread.state = 0;
    thread.next_listed = first->next_listed;
    first->next_listed = &thread;
    const bool goes_on = first == running_executors[core] && can_run(*first);
    if (goes_on && (first->priority != thread.priority || !slice_can_start(core))) return;
  } else {
    thread.state = state & ~Executor::asleep;
    note_change(thread);
  }
  request_switch_on(core);
}

// With the lock held once. A requested switch happens in here.
[[gnu::always_inline]] inline void sleep_core() {
  if (two_cores()) unlock_cores(unmasked);
  wait_for_interrupt();
  admit_interrupts();
  if (two_cores()) lock_cores(unmasked);
}

void check_for_deadlock_among_threads() {
  if (list.head == &stale_marker) return;
  for (const Executor* thread = list.head; thread != nullptr; thread = thread->next_listed) {
    if (!is_asleep(*thread)) return;
  }
  check_for_deadlock();
}

[[noreturn]] void run_thread(void (*function)(void*), void* argument) {
  function(argument);
  end_thread(this_executor());
  __builtin_unreachable();
}

void start_second_core_once() {
  // The linker script puts that core's interrupt stack behind this one.
  [[gnu::section(".core_1_stack")]] alignas(16) static char stack[stack_margin];
  {
    const Lock lock;
    if (waiting_room.stack_top != nullptr) return;
    waiting_room.stack_top = stack + sizeof stack;
  }
  start_second_core(
      [] {
        enable_thread_switching();
        second_core_running = true;
        request_switch();
        for (;;) wait_for_interrupt();
      },
      waiting_room.stack_top);
  while (!second_core_running) {
  }
}

bool take_index(Executor& thread) {
  for (uint8_t index = 1; index < max_threads; ++index) {
    const Lock lock;
    if (executors[index] != nullptr) continue;
    thread.index = thread.blocker.thread = thread.first_goroutine.thread = index;
    if (vole_uses_stopping) thread.serial = ++threads_started;
    if (index >= index_limit) index_limit = index + 1;
    executors[index] = &thread;
    return true;
  }
  return false;
}

}  // namespace

void resume_thread(Executor& thread) {
  const unsigned core = two_cores() ? thread.core : 0;
  Executor* first = list.head;
  if (thread.state != (Executor::asleep | Executor::unlisted) ||
      (first != nullptr && first->priority >= thread.priority)) [[unlikely]] {
    resume_behind_others(thread);
    return;
  }
  thread.state = 0;
  thread.next_listed = first;
  list.head = &thread;
  // With nothing listed, the core may be asleep on this very thread's stack.
  if (first != nullptr || core != this_core() || &thread != running_executors[core]) request_switch_on(core);
}

void suspend_this_thread() {
  Executor& thread = this_executor();
  thread.state |= Executor::asleep;
  if (thread.lends_to == nullptr && list.head == &thread) {
    list.head = thread.next_listed;
    thread.state |= Executor::unlisted;
    if (list.head != nullptr) request_switch();
  } else {
    note_change(thread);
    // A mutex's owner may be on the other core.
    if (thread.lends_to != nullptr)
      reschedule();
    else
      request_switch();
  }
  do {
    if (vole_uses_go_waits) check_for_deadlock_among_threads();
    sleep_core();
  } while (!can_run(thread));
}

// Mostly the thread at the head of the list is next, and nothing else is to do.
void* switch_threads(void* context) {
  const unsigned core = this_core();
  const uint32_t collection = vole_uses_heap ? marking : 0;
  Executor& from = *running_executors[core];
  from.saved_context = context;
  // A large frame may not have got to its check yet, and precompiled code may never return to one.
  char* bottom = from.stack_bottom;
  if (bottom != nullptr && (context < bottom || *reinterpret_cast<char**>(bottom) != bottom))
    report_stack_overflow(bottom);
  if (vole_uses_go_channels) finish_delivery();
  const uint32_t state = enter_lock();
  Executor* to = list.head;
  if (to != nullptr && can_run(*to) && is_on(*to, core) && preemption_bans == 0 &&
      (to->next_listed == nullptr || to->next_listed->priority != to->priority || !slice_can_start(core)))
      [[likely]] {
    running_executors[core] = to;
    leave_lock(state);
  } else {
    leave_lock(state);
    to = &choose_slowly(core);
  }
  if (collection != 0) [[unlikely]] {
    shade_thread(*to);
    switches_seen_in[core] = collection;
  }
  stack_limits[core] = to->stack_limit;
  switch_thread_state(from, *to);
  return to->saved_context;
}

void wait_for_switch_on_other_core() {
  const unsigned other = (this_core() + 1) % VOLE_CORES;
  if (!second_core_running) return;
  {
    const Lock lock;
    interrupt_other_core();
  }
  while (switches_seen_in[other] != marking) {
  }
}

void stop_lending(Executor& thread, const volatile uint8_t* owner) {
  if (thread.lends_to == owner) thread.lends_to = nullptr;
  reschedule();
}

void end_time_slice() {
  slice_running = false;
  for (unsigned core = 0; core < cores(); ++core) {
    const Lock lock;
    if (turn_holders[core] != nullptr) note_change(*turn_holders[core]);
    turn_holders[core] = nullptr;
    note_change(*running_executors[core]);
    request_switch_on(core);
  }
}

void set_priority(Executor& thread, uint8_t priority) {
  thread.priority = priority;
  note_change(thread);
  reschedule();
}

void set_suspended(Executor& thread, bool suspended) {
  if (is_suspended(thread) != suspended) {
    thread.state ^= Executor::suspended;
    note_change(thread);
    reschedule();
  }
  while (&thread == &this_executor() && is_suspended(thread) && !in_interrupt()) sleep_core();
}

void forbid_preemption() {
  forbid_stopping();
  const Lock lock;
  if (preemption_bans++ == 0) ban_holder = &this_executor();
}

void allow_preemption() {
  {
    const Lock lock;
    if (--preemption_bans == 0 && vole_uses_threads) reschedule();
  }
  allow_stopping();
}

bool preemption_forbidden() { return preemption_bans != 0; }

bool inspection::threads_are_sorted() { return list.head != &stale_marker; }
const Executor* inspection::first_listed_thread() { return list.head; }

bool start_thread(Executor& thread, void (*function)(void*), void* argument) {
  vole_uses_threads = true;
  main_executor.stack_limit = vole_main_stack_limit;
  if (this_core() == 0) enable_thread_switching();
  thread.stack_top -= (vole_tls_size() + 15) & ~size_t{15};
  thread.thread_local_storage = vole_tls_init(thread.stack_top);
  mark_stack_end(thread.stack_bottom);
  if (thread.stack_limit == nullptr) thread.stack_limit = thread.stack_bottom + thread_stack_reserve();
  // The build may have found that a static thread's margin is too small.
  if (thread.stack_limit > thread.stack_top + vole_tls_size() + 15) fatal("stack overflow in a new thread");
  thread.goroutine = &thread.first_goroutine;
  thread.shared_top = thread.stack_top;
  if (barrier_needed()) shade(static_cast<void*>(&argument), sizeof argument);
  thread.saved_context = first_context(thread, run_thread, function, argument);
  thread.state |= Executor::asleep | Executor::unlisted;
  if (!take_index(thread)) return false;
  if (two_cores() && thread.core != 0) start_second_core_once();
  const Lock lock;
  resume_thread(thread);
  return true;
}

void end_thread(Executor& thread) {
  {
    const Lock lock;
    executors[thread.index] = nullptr;
    thread.lends_to = nullptr;
    if (turn_holders[thread.core] == &thread) turn_holders[thread.core] = nullptr;
    if (ban_holder == &thread) preemption_bans = 0;
    if (vole_uses_stopping) wake_watchers();
    set_suspended(thread, true);
  }
  // A switch has mostly taken it off the list by now, but not if the caller has masked interrupts.
  if (!vole_uses_stopping) return;
  const uint32_t state = mask_interrupts();
  if (list.head == &stale_marker) sort_now();
  restore_interrupts(state);
}

void set_time_slice(Duration slice) {
  const Lock lock;
  time_slice = slice;
  slicing = slice.nanoseconds != 0;
  if (vole_uses_threads) reschedule();
}

void yield_thread() {
  if (!vole_uses_threads) return;
  const Lock lock;
  note_change(this_executor());
  reschedule();
}

}  // namespace vole
