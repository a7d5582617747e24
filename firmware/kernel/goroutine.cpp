#include "kernel/goroutine.h"

#include <new>

#include "heap/barrier.h"
#include "heap/heap.h"
#include "kernel/operation.h"
#include "kernel/scheduler.h"

namespace vole {

struct alignas(8) Scratch {
  size_t capacity;
};

namespace {

struct alignas(8) WordPair {
  uintptr_t first, second;
};

int started_goroutines = 0;

void count_goroutine(int change) {
  const LockIf lock(vole_uses_threads);
  started_goroutines += change;
}

[[noreturn]] void run_goroutine(Closure<>* function) {
  (*function)();
  vole_go_exit();
}

// Loaded for a goroutine that has not run yet. Zeros in the registers keep no garbage alive.
struct alignas(8) FirstFrames {
#ifdef __riscv
  void (*entry)(Closure<>*) = run_goroutine;
  uint32_t rest[preserved_words] = {};
#else
  uint32_t first[return_address_word] = {};
  void (*entry)(Closure<>*) = run_goroutine;
  uint32_t rest[preserved_words - return_address_word] = {};
#endif
};
constexpr FirstFrames first_frames;
static_assert(sizeof(FirstFrames) == sizeof(SavedFrames));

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

[[gnu::noinline]] SavedFrames* grow_frames(Goroutine& goroutine, size_t bytes) {
  auto* frames = static_cast<SavedFrames*>(vole_alloc(sizeof(SavedFrames) + bytes, layout_all_pointers));
  frames->capacity = bytes;
  goroutine.frames = frames;
  return frames;
}

// Copies the running goroutine's frames to the heap.
[[gnu::always_inline]] inline SavedFrames* save_frames(Executor& executor, Goroutine& goroutine,
                                                       const char* bottom, const char* top) {
  const size_t bytes = top - bottom;
  const bool has_locals = vole_uses_go_locals && (executor.go_locals[0] | executor.go_locals[1]) != 0;
  const size_t needed = bytes + (has_locals ? sizeof(WordPair) : 0);
  SavedFrames* frames = goroutine.frames;
  if (frames == nullptr || frames->capacity < needed) [[unlikely]]
    frames = grow_frames(goroutine, needed);
  if (vole_uses_go_locals) {
    frames->has_locals = has_locals;
    if (has_locals)
      *reinterpret_cast<WordPair*>(frames->bytes() + bytes) = {executor.go_locals[0], executor.go_locals[1]};
  }
  // A handler or another thread may deliver a value to the slot during the copy. That happens once at most.
  for (;;) {
    if (user_code_preempts()) goroutine.slot_written = false;
    asm volatile("" ::: "memory");
    copy_word_pairs(frames->bytes(), bottom, top);
    const LockIf lock(user_code_preempts());
    if (user_code_preempts() && goroutine.slot_written) continue;
    goroutine.saved_bytes = bytes;
    return frames;
  }
}

void load_locals(Executor& executor, SavedFrames* frames, size_t saved_bytes) {
  WordPair locals = {};
  if (frames != nullptr && frames->has_locals)
    locals = *reinterpret_cast<WordPair*>(frames->bytes() + saved_bytes);
  executor.go_locals[0] = locals.first;
  executor.go_locals[1] = locals.second;
}

}  // namespace

[[gnu::hot]] void plan_switch(StackSwitch& plan) {
  Executor& executor = this_executor();
  Goroutine& next = next_goroutine(executor);
  Goroutine* current = executor.goroutine;
  plan.result = next.outcome;
  if (!vole_go_starts_goroutines || &next == current) {
    plan.load = nullptr;
    return;
  }
  char* top = stack_top_of(executor);
  plan.save =
      current == nullptr ? nullptr : save_frames(executor, *current, reinterpret_cast<char*>(&plan + 1), top);
  SavedFrames* frames = next.frames;
  const size_t bytes = next.saved_bytes;
  if (frames == nullptr) [[unlikely]] {
    plan.result = reinterpret_cast<uintptr_t>(next.slot);
    plan.load = reinterpret_cast<const SavedFrames*>(&first_frames);
    if (vole_uses_threads) vole_write_barrier(&next.slot, sizeof next.slot);
    next.slot = nullptr;
  } else {
    plan.load = frames;
    if (vole_uses_threads) vole_write_barrier(frames, sizeof(SavedFrames) + frames->capacity);
  }
  if (vole_uses_go_locals) load_locals(executor, frames, bytes);
  plan.stack_pointer = top - bytes;
  plan.stack_top = top;
  next.saved_bytes = 0;
  executor.goroutine = &next;
}

void start_goroutine(Closure<>* function, uint8_t thread) {
  auto* goroutine = static_cast<Goroutine*>(allocate_pinned(sizeof(Goroutine)));
  goroutine->slot = function;
  goroutine->thread = thread;
  count_goroutine(1);
  const LockIf lock(kernel_is_preempted());
  make_ready(*goroutine);
}

bool stays_in_place(const void* address) {
  if (!vole_go_starts_goroutines) return true;
  const Executor& executor = this_executor();
  const char* bottom =
      vole_uses_threads && executor.stack_bottom != nullptr ? executor.stack_bottom : vole_stack_bottom;
  return address < bottom || address >= stack_top_of(executor);
}

void* detail::goroutine_scratch(size_t bytes) {
  Goroutine& goroutine = this_goroutine();
  if (goroutine.scratch == nullptr || goroutine.scratch->capacity < bytes) {
    bytes = (bytes + 7) & ~size_t{7};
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
  if (vole_uses_go_waits) ++executor.operations;
  if (vole_go_starts_goroutines) {
    suspend();
  } else {
    next_goroutine(executor);
  }
  if (vole_uses_go_waits) --executor.operations;
}

}  // namespace vole

void vole_go_spawn(vole::Closure<>* function) { vole::start_goroutine(function, vole::this_thread_index()); }

void vole_go_exit() {
  vole::begin_go_wait();
  vole::Goroutine& goroutine = vole::this_goroutine();
  while (vole::has_turn_due(goroutine)) vole::suspend();
  vole::count_goroutine(-1);
  if (vole_go_starts_goroutines) {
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
  vole::suspend();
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
  return vole::this_executor().go_locals;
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
  return vole::suspend();
}

uint8_t vole_go_wake_first(vole::RunnableQueue* queue, const uint8_t* owner) {
  vole::Runnable& task = queue->pop();
  if (vole_uses_threads && owner != nullptr) vole::stop_lending(vole::executor_of(task), owner);
  vole::make_ready(task);
  return task.thread;
}

uint8_t vole_go_thread_index() { return vole::this_thread_index(); }
