// The entry points of C's heap. In a program with a collector C's objects are pinned ones among Go's, and in
// any other they come from c_heap.cpp.
#include "heap/c_heap.h"
#include "heap/heap.h"
#include "heap/mutex.h"
#include "heap/space.h"

namespace vole::heap {
namespace {

// An aligned object starts before the address that C gets.
void* allocate_for_c(size_t bytes, size_t alignment) {
  const size_t padding = alignment > granule_bytes ? alignment - granule_bytes : 0;
  void* object = try_allocate((bytes == 0 ? 1 : bytes) + padding, pinned, layout_all_pointers);
  return object != nullptr ? __builtin_align_up(object, alignment) : nullptr;
}

// Where the heap is in the middle of something else, the object is left for the collector instead.
void free_for_c(void* memory) {
  if (offset_of(memory) >= space.top) return;
  const Granule start = start_of(granule_of(memory));
  if (kind_at(start) != pinned) fatal("memory was freed twice, or did not come from malloc");
  if (in_interrupt() || (vole_uses_threads && !heap_mutex.try_lock())) {
    change_kind(address_of(start), no_pointers);
    return;
  }
  free_object(start);
  if (vole_uses_threads) heap_mutex.unlock();
}

}  // namespace
}  // namespace vole::heap

namespace heap = vole::heap;

[[gnu::always_inline]] void* vole_malloc(size_t bytes, size_t alignment) {
  vole_uses_pins = true;
  heap::refuse_allocation_in_handler();
  if (bytes > INTPTR_MAX / 2 || alignment > INTPTR_MAX / 2) return nullptr;
  return vole_uses_heap ? heap::allocate_for_c(bytes, alignment) : vole::c_heap::allocate(bytes, alignment);
}

void vole_free(void* memory) {
  if (vole_uses_heap) {
    heap::free_for_c(memory);
  } else {
    vole::c_heap::release(memory);
  }
}

bool vole_resize(void* memory, size_t bytes) {
  return !vole_uses_heap && bytes <= INTPTR_MAX / 2 && vole::c_heap::resize(memory, bytes);
}

size_t vole_malloc_size(void* memory) {
  if (!vole_uses_heap) return vole::c_heap::usable_size(memory);
  return heap::address_of(heap::end_of(heap::granule_of(memory))) - static_cast<char*>(memory);
}
