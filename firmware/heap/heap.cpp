// The entry points of the collected heap.
#include "heap/heap.h"

#include "heap/barrier.h"
#include "heap/c_heap.h"
#include "heap/space.h"
#include "kernel/system.h"

namespace vole::heap {
namespace {

uint64_t allocated_bytes = 0;
uint64_t allocations = 0;

[[noreturn]] void out_of_memory() { fatal("out of memory"); }

void count_allocation(size_t bytes) {
  const LockIf lock(vole_uses_threads);
  allocated_bytes += bytes;
  ++allocations;
}

// A pattern that repeats with each granule fits in the tag.
[[gnu::always_inline]] inline Tag kind_for(uintptr_t layout) {
  if (layout == layout_all_pointers) return all_pointers;
  constexpr uintptr_t any_pattern = pattern_mask << layout_pattern_shift;
  if (layout != layout_no_pointers && (layout & ~any_pattern) != short_layout(2, 0)) return described;
  return no_pointers | layout >> layout_pattern_shift;
}

void count_objects(HeapStatistics& statistics) {
  for (Granule start = 0; start < space.top / granule_bytes;) {
    const Granule end = end_of(start);
    if (kind_at(start) != hole && !(vole_uses_threads && is_reserve(address_of(start)))) {
      ++statistics.objects;
      statistics.used_bytes += (end - start) * granule_bytes;
    }
    start = end;
  }
}

}  // namespace

[[gnu::always_inline]] void* try_allocate(size_t bytes, Tag kind, uintptr_t layout) {
  bytes = __builtin_align_up(bytes, granule_bytes);
  void* object =
      vole_uses_threads ? allocate_among_threads(bytes, kind, layout) : make_object(bytes, kind, layout);
  if (vole_uses_statistics && object != nullptr) count_allocation(bytes);
  return object;
}

// A collection that is under way may have counted on the object's being a root, or have passed the roots by.
// So the object is kept through it.
void change_kind(const void* object, Tag kind) {
  if (offset_of(object) >= space.top) return;
  const LockIf lock(user_code_preempts());
  if (barrier_needed()) shade_under_lock(object);
  change_tag(granule_of(object), kind_mask, kind);
}

}  // namespace vole::heap

namespace heap = vole::heap;

void* vole_alloc(size_t bytes, uintptr_t layout) {
  vole_uses_heap = true;
  if (static_cast<intptr_t>(bytes) <= 0) [[unlikely]] {
    if (bytes != 0) heap::out_of_memory();
    // Any address outside the heap will do for an object with no bytes.
    return vole_heap_end;
  }
  heap::refuse_allocation_in_handler();
  const heap::Tag kind = heap::kind_for(layout);
  void* object = heap::try_allocate(kind == heap::described ? bytes + sizeof layout : bytes, kind, layout);
  if (object == nullptr) heap::out_of_memory();
  return object;
}

void vole::pin(void* object) {
  vole_uses_pins = true;
  heap::change_kind(object, heap::pinned);
}

void vole::unpin(void* object) { heap::change_kind(object, heap::all_pointers); }

void* vole::allocate_pinned(size_t bytes) {
  void* object = vole_alloc(bytes, layout_all_pointers);
  pin(object);
  return object;
}

void vole_collect() {
  if (!vole_uses_heap) return;
  const heap::Exclusive exclusive;
  heap::collect();
}

void vole_heap_statistics(vole::HeapStatistics* statistics) {
  vole_uses_statistics = true;
  *statistics = {.size = static_cast<uint32_t>(vole_heap_end - vole_heap_start)};
  if (!vole_uses_heap) {
    vole::c_heap::read_statistics(*statistics);
    return;
  }
  const heap::Exclusive exclusive;
  heap::lay_out();
  heap::count_objects(*statistics);
  statistics->capacity = heap::space.capacity;
  statistics->collections = heap::space.collections;
  const vole::LockIf lock(vole_uses_threads);
  statistics->allocated_bytes = heap::allocated_bytes;
  statistics->allocations = heap::allocations;
}

size_t vole_free_bytes() {
  vole::HeapStatistics statistics{};
  vole_heap_statistics(&statistics);
  return statistics.capacity - statistics.used_bytes;
}
