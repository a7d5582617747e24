#include "kernel/goroutine.h"

#include <errno.h>

#include <new>

#include "heap/barrier.h"
#include "heap/heap.h"
#include "kernel/debugger.h"
#include "kernel/operation.h"
#include "kernel/scheduler.h"

namespace vole {

struct alignas(8) Scratch {
  size_t capacity;
};

namespace {

int started_goroutines = 0;

[[gnu::always_inline]] inline size_t record_bytes() {
  const size_t unused =
      vole_uses_go_locals ? 0 : sizeof(Goroutine::go_locals) + (vole_uses_scratch ? 0 : sizeof(void*));
  return sizeof(Goroutine) - unused;
}

[[gnu::always_inline]] inline size_t scratch_bytes(const Goroutine& goroutine) {
  return vole_uses_scratch && goroutine.scratch != nullptr ? sizeof(Scratch) + goroutine.scratch->capacity
                                                           : 0;
}

void count_goroutine(int change) {
  const LockIf lock(vole_uses_threads);
  started_goroutines += change;
}

[[gnu::always_inline]] inline Goroutine& next_goroutine(Executor& executor) {
  for (;;) {
    Runnable* task = nullptr;
    {
      const LockIf lock(kernel_is_preempted());
      while (executor.ready_tasks.empty()) idle();
      task = &executor.ready_tasks.pop();
    }
    if (!vole_uses_jobs || task->kind != Runnable::Kind::job) return static_cast<Goroutine&>(*task);
    Job& job = static_cast<Job&>(*task);
    executor.in_job = true;
    job.run(job);
    executor.in_job = false;
  }
}

// Makes the goroutine's copy fit the frames from `bottom` up. The collector reads all of a copy, and a slot
// that is no longer in use may point into an old one, so whatever the next copy will not overwrite is
// cleared.
[[gnu::noinline, clang::no_builtin]] void fit_frames(Goroutine& goroutine, char* bottom, const char* top) {
  size_t bytes = bottom < top ? top - bottom : 0;
  const bool grows = bytes > goroutine.frames_capacity;
  if (goroutine.stack_pointer != nullptr) {
    const intptr_t old_bytes = top - goroutine.stack_pointer;
    for (intptr_t at = grows ? 0 : bytes; at < old_bytes; at += sizeof(uint64_t))
      *reinterpret_cast<uint64_t*>(goroutine.frames + at) = 0;
  }
  if (grows) {
    // A large copy gets room to grow, or a recursion that waits at each level would leave a copy for each.
    bytes += bytes / 1024 * 96;
    goroutine.frames = static_cast<char*>(vole_alloc(bytes, layout_all_pointers));
    count_goroutine_bytes(static_cast<intptr_t>(bytes - goroutine.frames_capacity));
    goroutine.frames_capacity = bytes;
  }
  goroutine.stack_pointer = bottom;
}

// While a thread sleeps, another may collect. It would find the last copy of the frames that are now on the
// stack, and the note of this thread's last write.
[[gnu::always_inline]] inline void forget_before_sleeping(Executor& executor) {
  vole_write_barrier(nullptr, 0);
  Goroutine* goroutine = executor.goroutine;
  if (goroutine != nullptr && goroutine->stack_pointer != executor.shared_top)
    fit_frames(*goroutine, executor.shared_top, executor.shared_top);
}

[[gnu::always_inline]] inline void move_slot(Goroutine& goroutine, const char* bottom, size_t bytes) {
  const size_t offset = reinterpret_cast<uintptr_t>(goroutine.slot) - reinterpret_cast<uintptr_t>(bottom);
  if (offset < bytes) goroutine.slot = goroutine.frames + offset;
}

// Copies what the running goroutine has in the shared part of the stack to the heap, and makes `next`
// current.
[[gnu::always_inline]] inline void save_frames(Executor& executor, Goroutine& goroutine, Goroutine& next) {
  char* bottom = stack_pointer();
  const intptr_t bytes = executor.shared_top - bottom;
  if (bottom != goroutine.stack_pointer) [[unlikely]]
    fit_frames(goroutine, bottom, executor.shared_top);
  if (bytes <= 0) return;
  if (!user_code_preempts()) {
    move_slot(goroutine, bottom, bytes);
    copy_frames(goroutine.frames, bottom, bytes);
    return;
  }
  // A handler or another thread may deliver a value to the slot during the copy. It sets the flag before it
  // writes, so the flag must not be cleared while the other core is between the two.
  for (;;) {
    {
      const LockIf lock(two_cores());
      goroutine.slot_written = false;
    }
    copy_frames(goroutine.frames, bottom, bytes);
    const Lock lock;
    if (goroutine.slot_written) continue;
    move_slot(goroutine, bottom, bytes);
    executor.goroutine = &next;
    return;
  }
}

}  // namespace

// Every waiting goroutine is in this function, with the preserved registers in its frame. So after the stack
// has changed hands, the function's own return is the next goroutine's.
[[gnu::noinline]] uint32_t suspend() {
  Executor& executor = this_executor();
  VOLE_TELL_DEBUGGER(parked(executor.goroutine, stack_pointer()));
  if (vole_uses_threads && vole_uses_heap && executor.ready_tasks.empty()) forget_before_sleeping(executor);
  Goroutine& next = next_goroutine(executor);
  VOLE_TELL_DEBUGGER(resumed(next));
  Goroutine* current = executor.goroutine;
  if (!vole_go_starts_goroutines || &next == current) return next.outcome;
  if (current != nullptr) save_frames(executor, *current, next);
  executor.goroutine = &next;
  char* bottom = next.stack_pointer;
  if (bottom == nullptr) [[unlikely]] {
    auto* function = static_cast<Closure<>*>(next.slot);
    if (vole_uses_threads) vole_write_barrier(static_cast<void*>(&next.slot), sizeof next.slot);
    next.slot = nullptr;
    start_on_stack(function, function->code, executor.shared_top, vole_go_exit);
  }
  if (vole_uses_threads) vole_write_barrier(next.frames, next.frames_capacity);
  return restore_frames(bottom, next.frames, executor.shared_top - bottom, next.outcome);
}

void count_goroutine_bytes(intptr_t change) {
  const LockIf lock(vole_uses_threads);
  goroutine_bytes = goroutine_bytes + change;
}

uint32_t suspend_keeping_errno() {
  const int own = errno;
  const uint32_t outcome = suspend();
  errno = own;
  return outcome;
}

void start_goroutine(Closure<>* function, uint8_t thread) {
  auto* goroutine = static_cast<Goroutine*>(allocate_pinned(record_bytes()));
  count_goroutine_bytes(static_cast<intptr_t>(record_bytes()));
  goroutine->slot = function;
  goroutine->thread = thread;
  count_goroutine(1);
  count_guests(executor_of(*goroutine), 1);
  VOLE_TELL_DEBUGGER(started(*goroutine, executor_of(*goroutine)));
  const LockIf lock(kernel_is_preempted());
  make_ready(*goroutine);
}

bool stays_in_place(const void* address) {
  if (!vole_go_starts_goroutines) return true;
  const Executor& executor = this_executor();
  const char* bottom =
      vole_uses_threads && executor.stack_bottom != nullptr ? executor.stack_bottom : vole_stack_bottom;
  return address < bottom || address >= executor.shared_top;
}

void* detail::goroutine_scratch(size_t bytes) {
  vole_uses_scratch = true;
  Goroutine& goroutine = this_goroutine();
  if (goroutine.scratch == nullptr || goroutine.scratch->capacity < bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    count_goroutine_bytes(static_cast<intptr_t>(sizeof(Scratch) + bytes - scratch_bytes(goroutine)));
    goroutine.scratch = new (vole_alloc(sizeof(Scratch) + bytes, layout_all_pointers)) Scratch{bytes};
  }
  return goroutine.scratch + 1;
}

Runnable& detail::parking_task() {
  Executor& executor = this_executor();
  if (vole_uses_jobs && executor.in_job) return begin_blocking();
  vole_uses_parking = true;
  return this_goroutine();
}

void detail::park_until_woken() {
  Executor& executor = this_executor();
  if (vole_uses_jobs && executor.in_job) {
    block_until_woken();
    return;
  }
  count_awaited_operations(1);
  if (vole_go_starts_goroutines) {
    await_turn();
  } else {
    const int own = vole_uses_errno ? errno : 0;
    next_goroutine(executor);
    if (vole_uses_errno) errno = own;
  }
  count_awaited_operations(-1);
}

}  // namespace vole

void vole_go_spawn(vole::Closure<>* function) { vole::start_goroutine(function, vole::this_thread_index()); }

void vole_go_exit() {
  vole::begin_go_wait();
  vole::Goroutine& goroutine = vole::this_goroutine();
  while (vole::has_turn_due(goroutine)) vole::suspend();
  vole::count_goroutine(-1);
  vole::count_guests(vole::this_executor(), -1);
  VOLE_TELL_DEBUGGER(ended(goroutine));
  if (vole_go_starts_goroutines) {
    const size_t held = vole::record_bytes() + goroutine.frames_capacity + vole::scratch_bytes(goroutine);
    vole::count_goroutine_bytes(-static_cast<intptr_t>(held));
    // A stale link to the record must not keep its last copy alive, nor mark a part of the stack as unused.
    goroutine.frames = goroutine.stack_pointer = nullptr;
    vole::this_executor().goroutine = nullptr;
    vole::unpin(&goroutine);
  }
  for (;;) vole::suspend();
}

void vole_go_yield() {
  if (!vole_go_starts_goroutines && !vole_uses_jobs) return;
  vole::begin_go_wait();
  {
    const vole::LockIf lock(vole::kernel_is_preempted());
    vole::Goroutine& goroutine = vole::this_goroutine();
    if (!vole::has_turn_due(goroutine)) vole::make_ready(goroutine);
  }
  vole::await_turn();
}

void vole_go_wait_forever() {
  vole::begin_go_wait();
  for (;;) vole::suspend();
}

// On a board, `select {}` is how a program leaves its peripherals to work on.
void vole_go_empty_select() {
#ifdef VOLE_EMULATED
  vole_go_wait_forever();
#else
  vole_uses_wakers = true;
  for (;;) vole::detail::park_until_woken();
#endif
}

int vole_go_count() { return vole::started_goroutines + 1; }

void* vole_go_locals() {
  vole_uses_go_locals = true;
  if (vole_uses_handlers && vole::in_interrupt()) {
    static uintptr_t handler_locals[VOLE_CORES][2];
    return handler_locals[vole::this_core()];
  }
  return vole::this_goroutine().go_locals;
}

uint32_t vole_go_lock() { return vole::kernel_is_preempted() ? vole::enter_lock() : 0; }

void vole_go_unlock(uint32_t state) {
  if (vole::kernel_is_preempted()) vole::leave_lock(state);
}

bool vole_go_wait_in(vole::RunnableQueue* queue, uint32_t state, const uint8_t* owner) {
  vole::begin_go_wait();
  vole::Goroutine& goroutine = vole::this_goroutine();
  const bool joins = !vole::has_turn_due(goroutine);
  goroutine.outcome = joins ? 1 : 0;
  if (joins) {
    queue->push(goroutine);
    if (vole_uses_threads && owner != nullptr) vole::this_executor().lends_to = owner;
  }
  vole_go_unlock(state);
  return vole::await_turn() != 0;
}

uint8_t vole_go_wake_first(vole::RunnableQueue* queue, const uint8_t* owner) {
  vole::Runnable& task = queue->pop();
  if (vole_uses_threads && owner != nullptr) vole::stop_lending(vole::executor_of(task), owner);
  vole::make_ready(task);
  return task.thread;
}

uint8_t vole_go_thread_index() { return vole::this_thread_index(); }
