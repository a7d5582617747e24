// The heap: objects that never move, freed by a mark-sweep collector. docs/kernel.md describes it.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace vole {

// Layouts say which words hold pointers, as goroot/internal/abi/type.go defines.
inline constexpr uintptr_t layout_no_pointers = 0;
inline constexpr uintptr_t layout_all_pointers = 0x43;

// A writable global that holds pointers.
struct Root {
  const void* address;
  size_t bytes;
  uintptr_t layout;
};

struct HeapStatistics {
  uint64_t allocated_bytes;  // ever
  uint64_t allocations;
  uint32_t objects;  // now, reachable or not
  uint32_t used_bytes;
  uint32_t size;
  uint32_t collections;
};

// A pinned object is a root: it stays until it is unpinned, and any word of it may be a pointer.
void* allocate_pinned(size_t bytes);
// The object must have been allocated with layout_all_pointers, or pinned. Any context.
void pin(void* object);
// Does nothing for memory outside the heap. Any context.
void unpin(void* object);

// Threads of a higher priority than this allocate from a reserve, and so do not wait for a collection.
inline uint8_t collector_ceiling = 0;

// Sets the reserve aside, if that is still to do.
void prepare_reserve();

}  // namespace vole

extern "C" {

extern const vole::Root vole_go_roots[];
extern const size_t vole_go_root_count;

// Zeroed memory, aligned to 8. Stops the program if there is none. Not for interrupt handlers.
void* vole_alloc(size_t bytes, uintptr_t layout);

void vole_collect();
void vole_heap_statistics(vole::HeapStatistics* statistics);

// C's heap: the memory stays until it is freed. Returns null if there is none.
void* vole_malloc(size_t bytes, size_t alignment);
void vole_free(void* memory);
size_t vole_malloc_size(void* memory);
}
