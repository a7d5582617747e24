// Each thread runs an executor: a queue of ready tasks, run in turn. This is the kernel's inside; programs
// and drivers use kernel/operation.h and kernel/task.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/features.h"
#include "kernel/lock.h"
#include "kernel/system.h"

namespace vole {

struct Executor;
struct Scratch;
struct Waiter;

// Something that can be woken.
//
// Invariant: `next` is null exactly when it is in no queue. It changes under the lock, so two wakes leave one
// entry. It is cleared before the task runs, so a wake that arrives during the run is not lost.
struct Runnable {
  enum class Kind : uint8_t { goroutine, job, blocked_thread, select_case };

  Runnable* next = nullptr;
  Kind kind = Kind::goroutine;
  uint8_t thread = 0;  // indexes `executors`
};

// A task that runs by being called, and keeps nothing on the stack in between.
struct Job : Runnable {
  void (*run)(Job&) = nullptr;
};

// A task that keeps frames on its thread's stack. kernel/goroutine.h explains how they share it.
struct Goroutine : Runnable {
  uint8_t outcome = 0;            // what its wait returns
  bool slot_written = false;      // since its frames began to be copied
  char* stack_pointer = nullptr;  // where it last left the stack; null if it has no copy yet
  char* frames = nullptr;         // what it had between there and the shared top
  size_t frames_capacity = 0;
  void* slot = nullptr;  // the value that it sends or receives; before it starts, its function
#ifdef VOLE_DEBUGGER
  struct Debug {  // for kernel/debugger.h
    Goroutine* older;
    Goroutine** link;  // what points to this one
    uint32_t number;
    Executor* executor;
    char* parked_stack;
    void* parked_code;  // null unless it waits
  } debug = {};
#endif
  // Programs that do not use the rest do not allocate it.
  Scratch* scratch = nullptr;
  uintptr_t go_locals[2] = {};
};

// Oldest first. The entries form a ring, so one pointer reaches both ends. Use it under the lock.
struct RunnableQueue {
  Runnable* last = nullptr;

  [[nodiscard]] bool empty() const { return last == nullptr; }

  [[gnu::always_inline]] void push(Runnable& entry) {
    entry.next = &entry;
    if (last != nullptr) {
      entry.next = last->next;
      last->next = &entry;
    }
    last = &entry;
  }

  // The queue must not be empty.
  [[gnu::always_inline]] Runnable& pop() {
    Runnable& first = *last->next;
    if (&first == last) {
      last = nullptr;
    } else {
      last->next = first.next;
    }
    // Only wakers and select statements ask whether something is queued.
    if (vole_uses_wakers || vole_uses_select) first.next = nullptr;
    return first;
  }
};

// Everything that the kernel knows of one thread. All zeros describe the main thread at reset. As a Runnable
// it is queued while the scheduler has yet to see to a change. Bytes come first, where short instructions
// reach.
struct Executor : Runnable {
  bool in_job = false;
  bool unblocked = false;  // the blocker has been woken
  uint8_t index = 0;
  uint8_t priority = 0;
  uint8_t core = 0;
  static constexpr uint8_t asleep = 1;     // until it is woken
  static constexpr uint8_t suspended = 2;  // even when woken
  static constexpr uint8_t unlisted = 4;   // the scheduler does not look at it
  uint8_t state = 0;                       // these bits; it can run if none is set

  RunnableQueue ready_tasks;
  Goroutine* goroutine = nullptr;  // whose frames are on the stack; null once it has ended
  char* shared_top = nullptr;      // where the frames of goroutines start
  Goroutine first_goroutine;       // stands for the thread's own function
  Runnable blocker;                // wakes the thread itself while it blocks

  // The rest matters only with a second thread.
  void* saved_context = nullptr;  // its stack pointer while another thread runs
  Executor* next_listed = nullptr;
  const volatile uint8_t* lends_to = nullptr;  // the owner's index, in the mutex that it waits for
  Waiter* place_in_line = nullptr;             // if that is a vole::Mutex
  char* stack_bottom = nullptr;
  char* stack_limit = nullptr;  // frames end here, and the kernel has the rest
  char* stack_top = nullptr;
  void* thread_local_storage = nullptr;
  const void* written = nullptr;  // what it last told the write barrier
  size_t written_bytes = 0;
  volatile uint32_t scanned_in = 0;  // the last collection that saw its stack
  const char* name = nullptr;
  uint16_t serial = 0;  // tells it from earlier threads that had its index
  // For kernel/stopping.h.
  enum class Stop : uint8_t { none, suspend, end };
  volatile Stop stop_request = Stop::none;
  volatile uint8_t stop_bans = 0;
  uint16_t guests = 0;                // its goroutines and jobs, apart from its own function
  bool may_be_ended = false;          // its own function is C's, and waits with the whole thread
  volatile uint8_t relaxed_bans = 0;  // those of its bans that let it be suspended
#ifdef VOLE_TAG_RP2040
  bool divider_in_use = false;
  uint32_t divider[4] = {};
#endif
};

inline constexpr int max_threads = 64;

inline Executor main_executor;
extern Executor* executors[max_threads];
extern Executor* volatile running_executors[VOLE_CORES];

// A chip with two cores provides this.
unsigned core_number();

[[gnu::always_inline]] inline unsigned this_core() { return two_cores() ? core_number() : 0; }

[[gnu::always_inline]] inline Executor& this_executor() {
  return vole_uses_threads ? *running_executors[this_core()] : main_executor;
}

[[gnu::always_inline]] inline Executor& executor_of(const Runnable& task) {
  return vole_uses_threads ? *executors[task.thread] : main_executor;
}

[[gnu::always_inline]] inline uint8_t this_thread_index() {
  return vole_uses_threads ? this_executor().index : 0;
}

[[gnu::always_inline]] inline char* stack_top_of(const Executor& executor) {
  return vole_uses_threads && executor.stack_top != nullptr ? executor.stack_top : vole_stack_top;
}

// The scheduler's part in waking and sleeping. Both need the lock.
void resume_thread(Executor& thread);
void suspend_this_thread();

// Queues a task that is in no queue. Needs the lock.
[[gnu::always_inline]] inline void make_ready(Runnable& task) {
  Executor& executor = executor_of(task);
  executor.ready_tasks.push(task);
  if (vole_uses_threads) resume_thread(executor);
}

// Has the task run again, unless that is already due. Needs the lock.
[[gnu::always_inline]] inline void wake_locked(Runnable& task) {
  if (task.next != nullptr) return;
  const bool only_blockers = !vole_uses_jobs && !vole_go_starts_goroutines && !vole_uses_parking;
  if (!vole_uses_blocking || (!only_blockers && task.kind != Runnable::Kind::blocked_thread)) {
    make_ready(task);
    return;
  }
  Executor& executor = executor_of(task);
  executor.unblocked = true;
  if (vole_uses_threads) resume_thread(executor);
}

// With the lock held once: gives it up until something may have been woken.
void idle();

// Counts the waits for operations. While there is one an interrupt may come, so there is no deadlock.
void count_awaited_operations(int change);

// Stops the program if every goroutine waits for another. Needs the lock, with no thread ready.
void check_for_deadlock();

// Stops the program if called from an interrupt handler, which must not wait.
void refuse_wait_in_handler();

// This thread's blocker, for a new wait.
[[gnu::always_inline]] inline Runnable& begin_blocking() {
  vole_uses_blocking = true;
  Executor& executor = this_executor();
  executor.unblocked = false;
  executor.blocker.kind = Runnable::Kind::blocked_thread;
  return executor.blocker;
}

// Blocks this thread until its blocker is woken.
void block_until_woken();

}  // namespace vole
