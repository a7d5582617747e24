// Allocation among threads.
//
// Threads share the heap under a mutex, which a collection holds throughout. Two kinds of caller cannot wait
// for it: a thread above the ceiling has a deadline, and one in a critical section would end that by letting
// others run. They cut their objects from a reserve, in a few dozen instructions under the kernel's lock.
//
// The reserve is two runs, each tagged as an object without pointers, which every collection keeps. When the
// active one is spent the spare takes its place, and the next holder of the mutex finds a new spare.
#include "heap/heap.h"
#include "heap/mutex.h"
#include "heap/space.h"
#include "kernel/scheduler.h"

namespace vole::heap {
namespace {

// These change under the lock.
Run active;
Run spare;

Run kept_by_collection[2];  // the two, as they were when it began

// The number of the collection that must end before it is worth looking for a spare again.
uint32_t no_spare_before = 0;

bool allocates_in_critical_sections[max_threads] = {};

bool interrupts_are_masked() {
  const uint32_t state = mask_interrupts();
  restore_interrupts(state);
  return state != unmasked;
}

[[noreturn]] void refuse_wait() { fatal("a critical section needs the heap while another thread has it"); }

bool has_core_to_itself() {
  const Executor& own = this_executor();
  for (const Executor* thread : executors) {
    if (thread != nullptr && thread != &own && thread->core == own.core) return false;
  }
  return true;
}

// The last resort of a critical section is to wait while only the mutex's owner runs, and only until it lets
// go. Interrupts are admitted meanwhile, so this returns false at once if the program's own handlers could
// tell.
[[gnu::noinline]] bool lock_in_critical_section() {
  if (in_interrupt() || (vole_uses_handlers && interrupts_are_masked())) return false;
  if (this_core() != 0) {
    if (!has_core_to_itself()) return false;
    heap_mutex.lock();
    return true;
  }
  forbid_preemption();
  heap_mutex.lock();
  allow_preemption();
  return true;
}

// What is left of the run becomes free at the next sweep. Needs the lock.
[[gnu::always_inline]] inline void abandon(Run& run) {
  if (run.bytes != 0) change_tag(granule_of(run.start), tag_mask, hole);
  run.bytes = 0;
}

bool use_spare(size_t bytes) {
  const Lock lock;
  if (bytes <= active.bytes) return true;
  if (bytes > spare.bytes) return false;
  abandon(active);
  active = spare;
  spare.bytes = 0;
  return true;
}

// Small objects come from the other end than the rest, so that those that survive lie together.
//
// An object that is born during a collection survives it.
void* cut_from_active(size_t bytes, Tag kind, uintptr_t layout) {
  const Lock lock;
  if (bytes > active.bytes) return nullptr;
  const Tag survival = collecting ? marked : 0;
  char* object = active.start;
  active.bytes -= bytes;
  if (bytes > largest_small) {
    object += active.bytes;
  } else if (active.bytes != 0) {
    active.start += bytes;
    change_tag(granule_of(active.start), tag_mask, no_pointers | survival);
  }
  describe(object, bytes, kind, layout);
  change_tag(granule_of(object), tag_mask, kind | survival);
  return object;
}

void* cut_from_reserve(size_t bytes, Tag kind, uintptr_t layout) {
  do {
    if (void* object = cut_from_active(bytes, kind, layout)) return object;
  } while (use_spare(bytes));
  return nullptr;
}

// In a heap that is nearly full, a large reserve would make collections much more frequent.
size_t wanted_bytes() {
  constexpr size_t most = size_t{32} * 1024;
  size_t bytes = static_cast<size_t>(vole_heap_end - vole_heap_start) / 32;
  const size_t eighth_of_free = (space.capacity - space.survived) / 8;
  if (bytes > eighth_of_free) bytes = eighth_of_free;
  return bytes < most ? bytes : most;
}

// Halves the size until there is room, as long as it is above `least`.
bool find_spare(Run& run, size_t bytes, size_t least, size_t top_limit) {
  for (; bytes > least && bytes > 2 * largest_medium; bytes /= 2) {
    if (find_room(run, bytes & ~(granule_bytes - 1), top_limit, /*thorough=*/false)) return true;
  }
  return false;
}

// What survives of each run splits the hole that the rest leaves. To insist on the full size would walk the
// runs through the whole heap and then collect in vain, so a smaller one will do.
[[gnu::noinline]] void replace_spare(bool may_collect) {
  lay_out();
  const size_t bytes = wanted_bytes();
  const size_t planned_top = (space.survived + space.budget) & ~(granule_bytes - 1);
  const size_t usual_limit = planned_top < margin_start() ? planned_top : margin_start();
  Run run;
  if (may_collect && possible_garbage() + static_cast<intptr_t>(bytes) > space.budget) collect();
  if (!find_spare(run, bytes, bytes / 4, usual_limit)) {
    if (may_collect && collection_is_worthwhile()) collect();
    if (!find_spare(run, bytes, bytes / 4, usual_limit) && !find_spare(run, bytes, 0, space.capacity)) {
      no_spare_before = space.collections + 1;
      return;
    }
  }
  set_tag(granule_of(run.start), no_pointers);
  const Lock lock;
  abandon(spare);
  spare = run;
}

[[gnu::always_inline]] inline void see_to_spare(bool may_collect) {
  const bool is_too_large = spare.bytes > (space.capacity - space.survived) / 4;
  if ((spare.bytes == 0 || is_too_large) && space.collections >= no_spare_before) replace_spare(may_collect);
}

// The reserve must not be the reason that memory runs out.
bool give_up_reserve() {
  const Lock lock;
  if (active.bytes == 0 && spare.bytes == 0) return false;
  abandon(active);
  abandon(spare);
  return true;
}

// A thread that drains the reserve in one critical section after another may never let the mutex's holder
// run.
[[gnu::noinline]] void prepare_critical_section() {
  if (!allocates_in_critical_sections[this_thread_index()] || !can_wait()) return;
  const Exclusive exclusive;
  see_to_spare(/*may_collect=*/false);
}

}  // namespace

bool can_wait() {
  return !interrupts_are_masked() && !in_interrupt() && !(preemption_forbidden() && this_core() == 0);
}

void Exclusive::take() {
  if (heap_mutex.try_lock()) return;
  if (can_wait()) {
    heap_mutex.lock();
  } else if (!lock_in_critical_section()) {
    refuse_wait();
  }
}

void Exclusive::release() { heap_mutex.unlock(); }

void* allocate_among_threads(size_t bytes, Tag kind, uintptr_t layout) {
  const Executor& thread = this_executor();
  if (thread.priority > collector_ceiling) {
    if (void* object = cut_from_reserve(bytes, kind, layout)) return object;
  }
  if (!heap_mutex.try_lock()) {
    if (can_wait()) {
      heap_mutex.lock();
    } else {
      allocates_in_critical_sections[thread.index] = true;
      if (void* object = cut_from_reserve(bytes, kind, layout)) return object;
      if (!lock_in_critical_section()) {
        // C's malloc can report the failure itself.
        if (kind == pinned) return nullptr;
        refuse_wait();
      }
    }
  }
  see_to_spare(/*may_collect=*/true);
  void* object = nullptr;
  do object = make_object(bytes, kind, layout);
  while (object == nullptr && give_up_reserve());
  heap_mutex.unlock();
  return object;
}

void note_reserve() {
  collecting = true;
  kept_by_collection[0] = active;
  kept_by_collection[1] = spare;
}

// Each run's first granule is marked already if an object has been cut from there.
void mark_reserve() {
  for (const Run& run : kept_by_collection) {
    if (run.bytes == 0) continue;
    mark(reinterpret_cast<uintptr_t>(run.start));
    const Granule end = granule_of(run.start + run.bytes);
    for (Granule start = granule_of(run.start); start < end; start = end_of(start)) {
      if (kind_at(start) != hole) mark_contents(start);
    }
  }
}

void unmark_reserve() {
  collecting = false;
  for (const Run& run : kept_by_collection) {
    if (run.bytes == 0) continue;
    const Block last_block = block_of(granule_of(run.start + run.bytes - 1));
    for (Block block = block_of(granule_of(run.start)); block <= last_block; ++block) {
      const Lock lock;
      tags_of(block) = kinds_in(tags_of(block));
    }
  }
}

bool is_reserve(const char* start) {
  return (active.bytes != 0 && start == active.start) || (spare.bytes != 0 && start == spare.start);
}

}  // namespace vole::heap

[[gnu::always_inline]] uint32_t vole_begin_critical_section() {
  if (vole_uses_threads && vole_uses_heap && vole::heap::spare.bytes == 0)
    vole::heap::prepare_critical_section();
  return vole::mask_interrupts();
}
