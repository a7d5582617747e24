// The heap: objects that never move, freed by a mark-sweep collector or by C's `free`. docs/kernel.md
// describes it. A program that never calls vole_alloc has no collector, and C has the heap's memory to
// itself.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "heap/layout.h"  // IWYU pragma: export

namespace vole {

// A writable global that holds pointers.
struct Root {
  const void* address;
  size_t bytes;
  uintptr_t layout;
};

struct HeapStatistics {
  uint64_t allocated_bytes;  // ever; only a heap with a collector counts these two
  uint64_t allocations;
  uint32_t objects;  // now, reachable or not
  uint32_t used_bytes;
  uint32_t capacity;  // the most that `used_bytes` can be
  uint32_t size;      // that and the heap's tables
  uint32_t collections;
};

// A pinned object is a root: it stays until it is unpinned, and any word of it may be a pointer.
void* allocate_pinned(size_t bytes);
// The object must have been allocated with layout_all_pointers, or pinned. Any context.
void pin(void* object);
// Does nothing for memory outside the heap. Any context.
void unpin(void* object);

// What the records, frames and scratch memory of living goroutines take up. It changes under the lock.
inline volatile intptr_t goroutine_bytes = 0;

// Threads of a higher priority than this allocate from a reserve, and so do not wait for a collection.
inline uint8_t collector_ceiling = 0;

}  // namespace vole

extern "C" {

extern const vole::Root vole_go_roots[];
extern const size_t vole_go_root_count;

// Zeroed memory, aligned to 8. Stops the program if there is none. Not for interrupt handlers.
void* vole_alloc(size_t bytes, uintptr_t layout);

void vole_collect();
// With a collector, this takes time in proportion to the number of objects.
void vole_heap_statistics(vole::HeapStatistics* statistics);

// Masks interrupts for code that may allocate, and returns the state to restore. A thread that has had to use
// the reserve in such a section first waits until that has been filled again.
uint32_t vole_begin_critical_section();

// C's heap: the memory is not zeroed, and stays until it is freed. Returns null if there is none. Not for
// interrupt handlers.
void* vole_malloc(size_t bytes, size_t alignment);
// Does nothing for memory outside the heap. Any context; never waits.
void vole_free(void* memory);
// Makes a block larger or smaller where it is, and returns whether that was possible.
bool vole_resize(void* memory, size_t bytes);
size_t vole_malloc_size(void* memory);
// The bytes that no object takes up, garbage being an object until it is collected. Freeing adds exactly what
// allocating took away.
size_t vole_free_bytes();
}
