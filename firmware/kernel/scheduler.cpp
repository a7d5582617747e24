// Threads that want to run are listed by priority, and each core runs the first that is its own.
//
// A thread that sleeps for a mutex stays listed, and its turn goes to the mutex's owner, or to whoever that
// one waits for. That is all there is to priority inheritance: no priority changes, so none has to be put
// back.
//
// Walking the list takes too long for the lock. So under it only the list's first two places change. Any
// other change is noted, and left to the next switch, which does its walking with interrupts enabled.
//
// There is no idle thread. With nothing to run, a core sleeps on the stack of the thread that ran last.
#include "kernel/scheduler.h"

#include "heap/barrier.h"
#include "kernel/go_delivery.h"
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

// Invariant: while changes are noted or a switch walks the list, `first_listed` is `unsettled` and the list
// is `aside`. No short cut applies to that thread, so none needs a test of its own.
constinit Executor unsettled = {.priority = UINT8_MAX, .state = Executor::asleep, .next_listed = &unsettled};
Executor* first_listed = &main_executor;
Executor* aside = nullptr;
RunnableQueue changes;  // of Executors
volatile bool walking = false;

uint32_t preemption_bans = 0;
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

[[gnu::always_inline]] inline void set_list_aside() {
  if (first_listed == &unsettled) return;
  aside = first_listed;
  first_listed = &unsettled;
}

// Has the next switch put the thread behind its equals, or leave it out. Needs the lock.
[[gnu::noinline]] void note_change(Executor& thread) {
  set_list_aside();
  if (thread.next == nullptr) changes.push(thread);
}

// If the thread changes again meanwhile, that is noted, and it comes here again.
void relist(Executor& thread) {
  if (is_listed(thread)) {
    Executor** link = &aside;
    while (*link != &thread) link = &(*link)->next_listed;
    *link = thread.next_listed;
  }
  const bool wanted = !is_suspended(thread) && (!is_asleep(thread) || thread.lends_to != nullptr);
  if (wanted) {
    Executor** link = &aside;
    while (*link != nullptr && (*link)->priority >= thread.priority) link = &(*link)->next_listed;
    thread.next_listed = *link;
    *link = &thread;
  }
  const Lock lock;
  thread.state = (thread.state & ~Executor::unlisted) | (wanted ? 0 : Executor::unlisted);
}

// The thread that a sleeping one waits for, or null.
Executor* creditor_of(const Executor& thread) {
  const volatile uint8_t* owner = thread.lends_to;
  return is_asleep(thread) && owner != nullptr ? executors[*owner % max_threads] : nullptr;
}

// The chain's length is bounded because threads may wait for each other in a ring.
constexpr int longest_chain = 8;

Executor* end_of_chain(Executor* thread) {
  for (int step = 0; step < longest_chain && thread != nullptr; ++step) {
    if (can_run(*thread)) return thread;
    thread = creditor_of(*thread);
  }
  return nullptr;
}

Executor& pick(unsigned core) {
  Executor& running = *running_executors[core];
  if (preemption_bans != 0 && core == 0 && can_run(running)) return running;
  for (Executor* listed = aside; listed != nullptr; listed = listed->next_listed) {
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

// Only the other core's switch can be in the way.
void begin_walk() {
  for (;;) {
    if (two_cores() && walking) continue;
    const Lock lock;
    if (two_cores() && walking) continue;
    walking = true;
    set_list_aside();
    return;
  }
}

Executor* take_change() {
  const Lock lock;
  if (changes.empty()) return nullptr;
  Runnable& change = changes.pop();
  change.next = nullptr;
  return &static_cast<Executor&>(change);
}

// Brings the list up to date, and makes the right thread this core's running one.
[[gnu::noinline]] Executor& choose_slowly(unsigned core) {
  begin_walk();
  for (;;) {
    while (Executor* changed = take_change()) relist(*changed);
    Executor& chosen = pick(core);
    const bool shares = has_equal(chosen);
    bool starts_slice = false;
    {
      const Lock lock;
      if (!changes.empty()) continue;
      running_executors[core] = &chosen;
      first_listed = aside;
      walking = false;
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
  Executor* first = first_listed;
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
  if (first_listed == &unsettled) return;
  for (const Executor* thread = first_listed; thread != nullptr; thread = thread->next_listed) {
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
    executors[index] = &thread;
    return true;
  }
  return false;
}

}  // namespace

void resume_thread(Executor& thread) {
  const unsigned core = two_cores() ? thread.core : 0;
  Executor* first = first_listed;
  if (thread.state != (Executor::asleep | Executor::unlisted) ||
      (first != nullptr && first->priority >= thread.priority)) [[unlikely]] {
    resume_behind_others(thread);
    return;
  }
  thread.state = 0;
  thread.next_listed = first;
  first_listed = &thread;
  // With nothing listed, the core may be asleep on this very thread's stack.
  if (first != nullptr || core != this_core() || &thread != running_executors[core]) request_switch_on(core);
}

void suspend_this_thread() {
  Executor& thread = this_executor();
  thread.state |= Executor::asleep;
  if (thread.lends_to == nullptr && first_listed == &thread) {
    first_listed = thread.next_listed;
    thread.state |= Executor::unlisted;
    if (first_listed != nullptr) request_switch();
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
  Executor* to = first_listed;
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
  if (is_suspended(thread) == suspended) return;
  thread.state ^= Executor::suspended;
  note_change(thread);
  reschedule();
  while (&thread == &this_executor() && is_suspended(thread) && !in_interrupt()) sleep_core();
}

uint8_t inherited_priority(const Executor& thread) {
  uint8_t priority = thread.priority;
  for (const Executor* lender : executors) {
    if (lender == nullptr || lender->priority <= priority || is_suspended(*lender)) continue;
    const Executor* link = lender;
    for (int step = 0; step < longest_chain && link != nullptr; ++step, link = creditor_of(*link)) {
      if (link == &thread) priority = lender->priority;
    }
  }
  return priority;
}

void forbid_preemption() {
  const Lock lock;
  ++preemption_bans;
}

void allow_preemption() {
  const Lock lock;
  if (--preemption_bans == 0 && vole_uses_threads) reschedule();
}

bool preemption_forbidden() { return preemption_bans != 0; }

bool start_thread(Executor& thread, void (*function)(void*), void* argument) {
  vole_uses_threads = true;
  main_executor.stack_limit = vole_main_stack_limit;
  if (this_core() == 0) enable_thread_switching();
  thread.stack_top -= (vole_tls_size() + 15) & ~size_t{15};
  thread.thread_local_storage = vole_tls_init(thread.stack_top);
  mark_stack_end(thread.stack_bottom);
  thread.stack_limit = thread.stack_bottom + thread_stack_reserve();
  // The build may have found that a static thread's margin is too small.
  if (thread.stack_limit > thread.stack_top + vole_tls_size() + 15) fatal("stack overflow in a new thread");
  thread.goroutine = &thread.first_goroutine;
  thread.shared_top = thread.stack_top;
  if (barrier_needed()) shade(static_cast<void*>(&argument), sizeof argument);
  thread.saved_context = first_context(thread, run_thread, function, argument);
  thread.state = Executor::asleep | Executor::unlisted;
  if (!take_index(thread)) return false;
  if (two_cores() && thread.core != 0) start_second_core_once();
  const Lock lock;
  resume_thread(thread);
  return true;
}

void end_thread(Executor& thread) {
  const Lock lock;
  executors[thread.index] = nullptr;
  thread.lends_to = nullptr;
  if (turn_holders[thread.core] == &thread) turn_holders[thread.core] = nullptr;
  set_suspended(thread, true);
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
