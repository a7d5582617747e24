// Threads that want to run are listed by priority, and each core runs the first that is its own.
//
// A thread that sleeps for a mutex stays listed, and its turn goes to the mutex's owner, or to whoever that
// one waits for. That is all there is to priority inheritance: no priority changes, so none has to be put
// back.
//
// There is no idle thread. With nothing to run, a core sleeps on the stack of the thread that ran last.
#include "kernel/scheduler.h"

#include "heap/barrier.h"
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

Executor* first_listed = &main_executor;
char* stack_limits[VOLE_CORES] = {};  // null for the main stack, which has a guard
uint32_t preemption_bans = 0;
volatile uint32_t switches_seen_in[VOLE_CORES] = {};  // the last collection during which each core switched
Duration time_slice = milliseconds(1);
Timer slice_timer;
bool slice_running = false;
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

// Behind its equals.
[[gnu::always_inline]] inline void list(Executor& thread) {
  Executor** link = &first_listed;
  while (*link != nullptr && (*link)->priority >= thread.priority) link = &(*link)->next_listed;
  thread.next_listed = *link;
  thread.state &= ~Executor::unlisted;
  *link = &thread;
}

[[gnu::always_inline]] inline void unlist(Executor& thread) {
  if (!is_listed(thread)) return;
  Executor** link = &first_listed;
  while (*link != &thread) link = &(*link)->next_listed;
  *link = thread.next_listed;
  thread.state |= Executor::unlisted;
}

void relist(Executor& thread) {
  unlist(thread);
  if (!is_suspended(thread) && (!is_asleep(thread) || thread.lends_to != nullptr)) list(thread);
}

// The thread that a sleeping one waits for, or null.
Executor* creditor_of(const Executor& thread) {
  return is_asleep(thread) && thread.lends_to != nullptr ? executors[*thread.lends_to % max_threads]
                                                         : nullptr;
}

// The chain's length is bounded because threads may wait for each other in a ring.
constexpr int longest_chain = 8;

[[gnu::noinline]] Executor* end_of_chain(Executor* thread) {
  for (int step = 0; step < longest_chain && thread != nullptr; ++step) {
    if (can_run(*thread)) return thread;
    thread = creditor_of(*thread);
  }
  return nullptr;
}

[[gnu::always_inline]] inline Executor& pick(unsigned core) {
  Executor& running = *running_executors[core];
  if (preemption_bans != 0 && core == 0 && can_run(running)) return running;
  for (Executor* listed = first_listed; listed != nullptr; listed = listed->next_listed) {
    Executor* thread = is_asleep(*listed) ? end_of_chain(listed) : listed;
    if (thread != nullptr && is_on(*thread, core)) return *thread;
  }
  return running;
}

[[gnu::always_inline]] inline bool needs_slice(const Executor& thread) {
  for (const Executor* next = thread.next_listed; next != nullptr && next->priority == thread.priority;
       next = next->next_listed) {
    if (is_on(*next, thread.core)) return !slice_running && is_listed(thread) && time_slice.nanoseconds != 0;
  }
  return false;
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

[[gnu::noinline]] Executor& pick_slowly(unsigned core) { return pick(core); }

// Starts a time slice if the thread needs one. Setting the alarm takes a while, so that is outside the lock.
[[gnu::noinline]] void leave_lock_and_slice(uint32_t state, const Executor& thread) {
  const bool starts = needs_slice(thread);
  if (starts) slice_running = true;
  leave_lock(state);
  if (starts) slice_timer.start(deadline_after(time_slice), nullptr);
}

[[gnu::noinline]] void resume_behind_others(Executor& thread) {
  if (!is_asleep(thread)) return;
  thread.state &= ~Executor::asleep;
  if (is_suspended(thread)) return;
  if (!is_listed(thread)) list(thread);
  const unsigned core = two_cores() ? thread.core : 0;
  const Executor& running = *running_executors[core];
  const bool goes_on = first_listed == &running && &running != &thread && can_run(running);
  const bool starts_slice =
      thread.priority == running.priority && !slice_running && time_slice.nanoseconds != 0;
  if (!goes_on || starts_slice) request_switch_on(core);
}

// With the lock held once. A requested switch happens in here.
[[gnu::always_inline]] inline void sleep_core() {
  if (two_cores()) unlock_cores();
  wait_for_interrupt();
  admit_interrupts();
  if (two_cores()) lock_cores(unmasked);
}

void check_for_deadlock_among_threads() {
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
  alignas(16) static char stack[stack_margin];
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
  if (core != this_core() || &thread != running_executors[core]) request_switch_on(core);
}

void suspend_this_thread() {
  Executor& thread = this_executor();
  thread.state |= Executor::asleep;
  if (thread.lends_to == nullptr) {
    unlist(thread);
    if (first_listed != nullptr) request_switch();
  } else {
    reschedule();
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
  // A frame of the C library has no check, but is likely to overwrite this word.
  char* bottom = from.stack_bottom;
  if (bottom != nullptr && *reinterpret_cast<char**>(bottom) != bottom) report_stack_overflow();
  const uint32_t state = enter_lock();
  Executor* to = first_listed;
  if (to == nullptr || !can_run(*to) || !is_on(*to, core) || preemption_bans != 0) [[unlikely]]
    to = &pick_slowly(core);
  running_executors[core] = to;
  const Executor* second = to->next_listed;
  if (second != nullptr && second->priority == to->priority) [[unlikely]] {
    leave_lock_and_slice(state, *to);
  } else {
    leave_lock(state);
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
  if (thread.lends_to != owner) return;
  thread.lends_to = nullptr;
  if (is_asleep(thread)) unlist(thread);
  reschedule();
}

void end_time_slice() {
  slice_running = false;
  for (unsigned core = 0; core < cores(); ++core) {
    relist(*running_executors[core]);
  }
  reschedule();
}

void set_priority(Executor& thread, uint8_t priority) {
  thread.priority = priority;
  relist(thread);
  reschedule();
}

void set_suspended(Executor& thread, bool suspended) {
  if (is_suspended(thread) == suspended) return;
  thread.state ^= Executor::suspended;
  relist(thread);
  reschedule();
  while (&thread == &this_executor() && is_suspended(thread) && !in_interrupt()) sleep_core();
}

uint8_t inherited_priority(const Executor& thread) {
  for (const Executor* listed = first_listed; listed != nullptr && listed->priority > thread.priority;
       listed = listed->next_listed) {
    const Executor* link = listed;
    for (int step = 0; step < longest_chain && link != nullptr; ++step, link = creditor_of(*link)) {
      if (link == &thread) return listed->priority;
    }
  }
  return thread.priority;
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
  if (this_core() == 0) enable_thread_switching();
  thread.stack_top -= (vole_tls_size() + 15) & ~size_t{15};
  thread.thread_local_storage = vole_tls_init(thread.stack_top);
  *reinterpret_cast<char**>(thread.stack_bottom) = thread.stack_bottom;
  thread.stack_limit = thread.stack_bottom + stack_margin;
  thread.goroutine = &thread.first_goroutine;
  thread.shared_top = thread.stack_top;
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
  set_suspended(thread, true);
}

void set_time_slice(Duration slice) {
  const Lock lock;
  time_slice = slice;
  if (vole_uses_threads) reschedule();
}

void yield_thread() {
  if (!vole_uses_threads) return;
  const Lock lock;
  relist(this_executor());
  reschedule();
}

}  // namespace vole

// The report runs in the margin, as the stack pointer may be far outside the stack.
[[gnu::noinline, gnu::cold]] static void vole_frame_overflows(char* limit) {
  if (!vole::in_interrupt()) vole::call_on_stack(vole::report_stack_overflow, limit);
}

// The interrupt stack lies below the threads' own, so only a stack pointer that has just passed the limit
// counts.
void vole_check_frame(const char* stack_pointer, size_t local_bytes) {
  constexpr size_t unchecked_bytes = 1024;
  char* limit = vole::stack_limits[vole::this_core()];
  if (reinterpret_cast<uintptr_t>(limit) - reinterpret_cast<uintptr_t>(stack_pointer) <
      local_bytes + unchecked_bytes) [[unlikely]] {
    vole_frame_overflows(limit);
  }
}
