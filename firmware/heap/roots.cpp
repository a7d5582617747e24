// Where marking starts: stacks, the kernel's records of threads, Go's globals and pinned objects. Globals are
// scanned by their layouts, and the rest word by word. Either way a word counts only if it points into an
// object. C's globals are not scanned.
#include "heap/barrier.h"
#include "heap/heap.h"
#include "heap/space.h"
#include "kernel/executor.h"
#include "kernel/goroutine.h"
#include "kernel/scheduler.h"

extern "C" {
[[gnu::weak]] extern const vole::Root vole_go_roots[1] = {};
[[gnu::weak]] extern const size_t vole_go_root_count = 0;
}

namespace vole::heap {
namespace {

volatile unsigned collecting_core = 0;
Executor* volatile being_scanned = nullptr;  // cleared if that thread runs meanwhile
Executor* volatile too_restless = nullptr;   // is to shade its own stack when it next runs

// The main goroutine keeps the top of its stack while others run, and seldom fills it. If it is parked, what
// lies between its frames and theirs is left over from its earlier calls.
[[gnu::always_inline]] inline void scan_stack(const Executor& thread, const void* bottom, bool skips_gap) {
  const char* parked = thread.first_goroutine.stack_pointer;
  if (vole_go_starts_goroutines && skips_gap && parked > thread.shared_top) {
    mark_words(bottom, thread.shared_top, layout_all_pointers);
    bottom = parked;
  }
  mark_words(bottom, stack_top_of(thread), layout_all_pointers);
}

void scan_executor(const Executor& executor) {
  mark(reinterpret_cast<uintptr_t>(&executor));
  mark_words(&executor, &executor + 1, layout_all_pointers);
}

// A thread of this core runs on freely, and if it does so during its scan, that starts again. It may move
// pointers off its stack before then, but only to where the collector has not been yet, or past the barrier.
// Any other thread, and one that keeps spoiling its scan, has its stack shaded by the switch before it runs.
void scan_thread(Executor& thread) {
  constexpr int patience = 3;
  for (int attempt = 1; thread.scanned_in != marking; ++attempt) {
    const void* written = nullptr;
    size_t written_bytes = 0;
    {
      const Lock lock;
      written = thread.written;
      written_bytes = thread.written_bytes;
      being_scanned = &thread;
      if (attempt == patience) too_restless = &thread;
    }
    // A thread that was preempted may be between two goroutines, with its registers saved in the gap.
    const bool is_below_gap =
        (thread.state & Executor::asleep) != 0 && thread.goroutine != &thread.first_goroutine;
    scan_stack(thread, thread.saved_context, is_below_gap);
    shade(written, written_bytes);
    const Lock lock;
    if (being_scanned != nullptr) thread.scanned_in = marking;
  }
  too_restless = nullptr;
}

void scan_other_threads() {
  this_executor().scanned_in = marking;
  if (two_cores()) wait_for_switch_on_other_core();
  for (Executor* volatile& entry : executors) {
    if (Executor* thread = entry) scan_thread(*thread);
  }
  for (Executor* volatile& entry : executors) {
    if (const Executor* thread = entry) scan_executor(*thread);
  }
}

// The running goroutine's last copy of its frames would keep garbage alive.
[[gnu::always_inline]] inline void drop_own_copy() {
  Goroutine* running = this_executor().goroutine;
  if (running == nullptr) return;
  if (static_cast<size_t>(static_cast<char*>(running->slot) - running->frames) < running->frames_capacity)
    running->slot = nullptr;
  running->frames = running->stack_pointer = nullptr;
  count_goroutine_bytes(-static_cast<intptr_t>(running->frames_capacity));
  running->frames_capacity = 0;
}

[[gnu::always_inline]] inline void scan_globals() {
  // The compiler's table replaces the default above, so its length is not that of the definition in sight.
  const Root* root = vole_go_roots;
  asm("" : "+r"(root));
  for (const Root* end = root + vole_go_root_count; root != end; ++root)
    mark_words(root->address, static_cast<const char*>(root->address) + root->bytes, root->layout);
}

[[gnu::always_inline]] inline void raise_barrier() {
  if (two_cores()) collecting_core = this_core();
  const LockIf lock(vole_uses_threads);
  marking = space.collections;
  if (vole_uses_threads) note_reserve();
}

// Returns false if the barrier has reported more to mark.
[[gnu::always_inline]] inline bool try_to_lower_barrier() {
  const Lock lock;
  if (has_unscanned_cards) return false;
  marking = 0;
  return true;
}

}  // namespace

// The compiler knows this function by name: it clears dead pointers from the frames of whatever may call it.
// `bottom` is the end of the caller's frame, which holds the preserved registers. The running goroutine's
// stack_pointer is null by now, so the main one has it only if it is parked.
extern "C" [[gnu::noinline]] void vole_scan_own_stack(const void* bottom) {
  scan_stack(this_executor(), bottom, /*skips_gap=*/true);
}

// No object is scanned before every stack has been, since until then a thread may move a pointer from its
// stack into an object unnoticed.
[[gnu::noinline]] void mark_everything() {
  spill_preserved_registers();
  begin_marking();
  if (vole_go_starts_goroutines) drop_own_copy();
  if (user_code_preempts()) raise_barrier();
  vole_scan_own_stack(vole::stack_pointer());
  if (vole_uses_threads) {
    // This thread's last write is over, and the note of it would keep that object alive.
    vole_write_barrier(nullptr, 0);
    scan_other_threads();
    mark_reserve();
  } else if (vole_go_starts_goroutines || vole_uses_go_locals || vole_uses_select) {
    mark_words(&main_executor, &main_executor.blocker, layout_all_pointers);
  }
  scan_globals();
  if (vole_uses_pins) mark_pinned_objects();
  if (vole_uses_finalizers) mark_for_finalizers();
  do finish_marking();
  while (user_code_preempts() && !try_to_lower_barrier());
  if (vole_uses_interning) forget_dead_interned_values();
}

}  // namespace vole::heap

void vole::shade_thread(Executor& thread) {
  const uint32_t collection = marking;
  if (thread.scanned_in == collection) return;
  shade(thread.written, thread.written_bytes);
  if (&thread != heap::too_restless && (!two_cores() || thread.core == heap::collecting_core)) {
    if (&thread == heap::being_scanned) heap::being_scanned = nullptr;
    return;
  }
  shade(thread.saved_context, stack_top_of(thread) - static_cast<char*>(thread.saved_context));
  thread.scanned_in = collection;
}
