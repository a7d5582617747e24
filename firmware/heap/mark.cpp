// Marking. Heap objects and globals are scanned by their layouts; stacks, saved frames and pinned objects
// word by word. Either way a word counts only if it points into an object.
//
// The mark stack is the memory above the heap's top. When it is full, and when the barrier marks something,
// `unscanned` says that some marked object has not been scanned, and all marked objects are scanned again.
#include "heap/barrier.h"
#include "heap/heap.h"
#include "heap/space.h"
#include "kernel/executor.h"
#include "kernel/scheduler.h"

extern "C" {
[[gnu::weak]] extern const vole::Root vole_go_roots[1] = {};
[[gnu::weak]] extern const size_t vole_go_root_count = 0;
}

namespace vole::heap {
namespace {

Granule* stack_pointer = nullptr;
volatile bool unscanned = false;

volatile unsigned collecting_core = 0;
Executor* volatile being_scanned = nullptr;  // cleared if that thread runs meanwhile
Executor* volatile too_restless = nullptr;   // is to shade its own stack when it next runs

[[gnu::always_inline]] inline Granule* stack_bottom() {
  return reinterpret_cast<Granule*>(space.base + space.top);
}

void scan(const void* start, const void* end, uintptr_t layout) {
  const uint32_t short_pattern = layout >> 6;
  const uint32_t* pattern = &short_pattern;
  uint32_t length = layout >> 1 & 31;
  if (layout % 2 == 0) {
    if (layout == layout_no_pointers) return;
    pattern = reinterpret_cast<const uint32_t*>(layout);
    length = *pattern++;
  }
  uint32_t index = 0;
  for (const auto* word = static_cast<const uintptr_t*>(start); word < end; ++word) {
    if (offset_of(reinterpret_cast<void*>(*word)) < space.top && (pattern[index / 32] >> index % 32 & 1) != 0)
      mark(*word);
    if (++index == length) index = 0;
  }
}

void drain() {
  while (stack_pointer != stack_bottom()) mark_contents(*--stack_pointer);
}

// Marks the pinned objects, and with `rescan` scans all that are marked.
void walk_tags(bool rescan) {
  for (Granule granule = 0; granule < space.top / granule_bytes; ++granule) {
    const uint32_t tags = tag_words()[granule / tags_per_word] >> shift_of(granule);
    const uint32_t unlike_pinned = tags ^ pinned * each_tag;
    const uint32_t of_interest = rescan ? tags : (unlike_pinned - each_tag) & ~unlike_pinned;
    const Tag tag = tags & 15;
    if ((of_interest & marked * each_tag) == 0) {
      granule |= tags_per_word - 1;
    } else if (tag == pinned || tag == marked) {
      mark(reinterpret_cast<uintptr_t>(address_of(granule)));
    } else if (rescan && tag > reserved) {
      mark_contents(granule);
    }
    drain();
  }
}

// The main goroutine keeps the top of its stack while others run, and seldom fills it. If it is parked, what
// lies between its frames and theirs is left over from its earlier calls.
[[gnu::always_inline]] inline void scan_stack(const Executor& thread, const void* bottom, bool skips_gap) {
  const char* parked = thread.first_goroutine.stack_pointer;
  if (vole_go_starts_goroutines && skips_gap && parked > thread.shared_top) {
    scan(bottom, thread.shared_top, layout_all_pointers);
    bottom = parked;
  }
  scan(bottom, stack_top_of(thread), layout_all_pointers);
}

void scan_executor(const Executor& executor) {
  mark(reinterpret_cast<uintptr_t>(&executor));
  scan(&executor, &executor + 1, layout_all_pointers);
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
  // Objects cut from the reserve meanwhile are born marked.
  unscanned = true;
}

}  // namespace

// The compiler knows this function by name: it clears dead pointers from the frames of whatever may call it.
// `bottom` is the end of the caller's frame, which holds the preserved registers. The running goroutine's
// stack_pointer is null by now, so the main one has it only if it is parked.
extern "C" [[gnu::noinline]] void vole_scan_own_stack(const void* bottom) {
  scan_stack(this_executor(), bottom, /*skips_gap=*/true);
}

void mark(uintptr_t word) {
  const size_t offset = offset_of(reinterpret_cast<void*>(word));
  if (offset >= space.top) return;
  Granule granule = offset / granule_bytes;
  Tag tag = tag_at(granule);
  if ((tag & kind_mask) == inside) {
    granule = start_of(granule);
    tag = tag_at(granule);
  }
  if (tag >= marked || tag == hole) return;
  add_to_tag(granule, marked, user_code_preempts());
  if (tag == patterned) return;
  if (stack_pointer == reinterpret_cast<Granule*>(vole_heap_end)) {
    unscanned = true;
  } else {
    *stack_pointer++ = granule;
  }
}

void mark_contents(Granule start) {
  const Tag kind = tag_at(start) & kind_mask;
  if (kind == patterned) return;
  const auto* end = reinterpret_cast<const uintptr_t*>(address_of(end_of(start)));
  constexpr uintptr_t two_word_pattern = 5;
  const uintptr_t layout = kind == described ? *--end : two_word_pattern | (kind & 3) << 6;
  scan(address_of(start), end, layout);
}

void finish_marking() {
  drain();
  while (unscanned) {
    unscanned = false;
    walk_tags(true);
  }
}

[[gnu::noinline]] void mark_everything() {
  spill_preserved_registers();
  stack_pointer = stack_bottom();
  if (vole_go_starts_goroutines) {
    // The running goroutine's last copy of its frames would keep garbage alive.
    Goroutine* running = this_executor().goroutine;
    if (running != nullptr) {
      if (static_cast<size_t>(static_cast<char*>(running->slot) - running->frames) < running->frames_capacity)
        running->slot = nullptr;
      running->frames = running->stack_pointer = nullptr;
      running->frames_capacity = 0;
    }
  }
  if (two_cores()) collecting_core = this_core();
  if (user_code_preempts()) marking = space.collections;
  vole_scan_own_stack(vole::stack_pointer());
  if (vole_uses_threads) {
    // This thread's last write is over, and the note of it would keep that object alive.
    vole_write_barrier(nullptr, 0);
    scan_other_threads();
  } else if (vole_go_starts_goroutines || vole_uses_go_locals || vole_uses_select) {
    scan(&main_executor, &main_executor.blocker, layout_all_pointers);
  }
  // The compiler's table replaces the default above, so its length is not that of the definition in sight.
  const Root* root = vole_go_roots;
  asm("" : "+r"(root));
  for (const Root* end = root + vole_go_root_count; root != end; ++root) {
    scan(root->address, static_cast<const char*>(root->address) + root->bytes, root->layout);
  }
  if (vole_uses_pins) walk_tags(false);
  if (vole_uses_finalizers) mark_for_finalizers();
  for (;;) {
    finish_marking();
    if (!user_code_preempts()) break;
    const Lock lock;
    if (unscanned) continue;
    marking = 0;
    break;
  }
}

}  // namespace vole::heap

// Finding an object's start takes time, so the barrier marks the very granule and leaves that to walk_tags.
namespace vole {
namespace {

[[gnu::always_inline]] inline void shade_granule(heap::Granule granule) {
  const heap::Tag tag = heap::tag_at(granule);
  if (marking == 0 || tag >= heap::marked || tag == heap::hole) return;
  heap::add_to_tag(granule, heap::marked, false);
  if (tag != heap::patterned) heap::unscanned = true;
}

}  // namespace

// A thread with a deadline waits for this, so words that point elsewhere cost as little as they can. The top
// stands still while a collection marks.
void shade(const void* address, size_t bytes) {
  const auto base = reinterpret_cast<uintptr_t>(heap::space.base);
  const size_t top = heap::space.top;
  const auto start = reinterpret_cast<uintptr_t>(address);
  for (uintptr_t at = start & ~uintptr_t{3}; at < start + bytes; at += sizeof(uintptr_t)) {
    const size_t offset = *reinterpret_cast<const volatile uintptr_t*>(at) - base;
    if (offset >= top) continue;
    const Lock lock;
    if (offset < heap::space.top) shade_granule(offset / heap::granule_bytes);
  }
}

void shade_under_lock(const void* pointer) {
  const size_t offset = heap::offset_of(pointer);
  if (offset < heap::space.top) shade_granule(offset / heap::granule_bytes);
}

}  // namespace vole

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

// A collection may begin between this call and the write, so a thread also leaves a note of what it writes.
void vole_write_barrier(const void* address, size_t bytes) {
  if (!vole_uses_heap) return;
  if (vole_uses_threads && !vole::in_interrupt()) {
    const uint32_t state = vole::mask_interrupts();
    vole::Executor& thread = vole::this_executor();
    thread.written = address;
    thread.written_bytes = bytes;
    vole::restore_interrupts(state);
  }
  if (vole::marking != 0) vole::shade(address, bytes);
}
