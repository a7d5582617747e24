#include "heap/heap.h"

#include "heap/barrier.h"
#include "heap/space.h"
#include "kernel/system.h"

namespace vole::heap {
namespace {

uint64_t allocated_bytes = 0;
uint64_t allocations = 0;

[[noreturn]] void out_of_memory() { fatal("out of memory"); }

[[gnu::always_inline]] inline size_t whole_granules(size_t bytes) {
  return (bytes + granule_bytes - 1) & ~(granule_bytes - 1);
}

[[gnu::always_inline]] inline void* try_allocate(size_t bytes, Tag kind, uintptr_t layout) {
  vole_uses_heap = true;
  if (vole_uses_handlers && in_interrupt()) fatal("an interrupt handler must not allocate");
  bytes = whole_granules(bytes);
  if (vole_uses_statistics) count_allocation(bytes);
  if (vole_uses_threads) return allocate_among_threads(bytes, kind, layout);
  char* object = take_granules(bytes);
  if (object == nullptr) return nullptr;
  describe(object, bytes, kind, layout);
  add_to_tag(granule_of(object), kind, vole_uses_handlers && vole_uses_pins);
  return object;
}

// A collection that is under way may have counted on the object's being a root, or have passed the roots by.
// So the object is kept through it.
void change_kind(const void* object, Tag kind) {
  if (offset_of(object) >= space.top) return;
  const Granule granule = granule_of(object);
  const LockIf lock(user_code_preempts());
  if (barrier_needed()) shade_under_lock(object);
  volatile uint32_t& word = tag_words()[granule / tags_per_word];
  word = (word & ~(kind_mask << shift_of(granule))) | kind << shift_of(granule);
}

}  // namespace

void count_allocation(size_t bytes) {
  const LockIf lock(vole_uses_threads);
  allocated_bytes += bytes;
  ++allocations;
}

}  // namespace vole::heap

namespace heap = vole::heap;

void* vole_alloc(size_t bytes, uintptr_t layout) {
  if (static_cast<intptr_t>(bytes) <= 0) [[unlikely]] {
    if (bytes != 0) heap::out_of_memory();
    // Any address outside the heap will do for an object with no bytes.
    return vole_heap_end;
  }
  // A pattern that repeats with each granule fits in the tag. Any other costs a word.
  constexpr uintptr_t two_word_pattern = 5;
  heap::Tag kind = heap::all_pointers;
  if (layout != vole::layout_all_pointers) {
    kind = heap::patterned | layout >> 6;
    if (layout != vole::layout_no_pointers && (layout & ~uintptr_t{0xC0}) != two_word_pattern) {
      kind = heap::described;
      bytes += sizeof layout;
    }
  }
  void* object = heap::try_allocate(bytes, kind, layout);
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
  const heap::Exclusive exclusive;
  heap::collect();
}

void vole_heap_statistics(vole::HeapStatistics* statistics) {
  vole_uses_statistics = true;
  const heap::Exclusive exclusive;
  heap::retire_run();
  *statistics = {.allocated_bytes = heap::allocated_bytes,
                 .allocations = heap::allocations,
                 .size = static_cast<uint32_t>(vole_heap_end - vole_heap_start),
                 .collections = heap::space.collections};
  for (heap::Granule start = 0; start < heap::space.top / heap::granule_bytes;) {
    const heap::Granule end = heap::end_of(start);
    if ((heap::tag_at(start) & heap::kind_mask) != heap::hole) {
      ++statistics->objects;
      statistics->used_bytes += (end - start) * heap::granule_bytes;
    }
    start = end;
  }
}

// C's objects are pinned ones. Freeing drops what they point to at once, and their memory at a collection.
void* vole_malloc(size_t bytes, size_t alignment) {
  vole_uses_pins = true;
  const size_t padding = alignment > heap::granule_bytes ? alignment - heap::granule_bytes : 0;
  if (bytes > INTPTR_MAX / 2 || padding > INTPTR_MAX / 2) return nullptr;
  auto* object = static_cast<char*>(heap::try_allocate((bytes == 0 ? 1 : bytes) + padding, heap::pinned, 0));
  if (object == nullptr || padding == 0) return object;
  return object + (-reinterpret_cast<uintptr_t>(object) & (alignment - 1));
}

void vole_free(void* memory) {
  if (heap::offset_of(memory) >= heap::space.top) return;
  char* object = heap::address_of(heap::start_of(heap::granule_of(memory)));
  heap::change_kind(object, heap::patterned);
}

size_t vole_malloc_size(void* memory) {
  const heap::Exclusive exclusive;
  // The newest object has no tag after it yet.
  if (heap::space.run_bytes != 0)
    heap::replace_tag(heap::granule_of(heap::space.cursor), heap::inside, heap::hole);
  const char* end = heap::address_of(heap::end_of(heap::granule_of(memory)));
  if (heap::space.run_bytes != 0)
    heap::replace_tag(heap::granule_of(heap::space.cursor), heap::hole, heap::inside);
  return end - static_cast<char*>(memory);
}
