// C's heap in a program with no collector. Private to the heap. Each function takes a bounded time, does its
// work under the kernel's lock, and leaves nothing half done when it lets go of that.
#pragma once

#include <stddef.h>

#include "heap/heap.h"

namespace vole::c_heap {

// Returns null if there is no room. The alignment is a power of two, and neither number is over 1 GiB.
void* allocate(size_t bytes, size_t alignment);
// Does nothing for memory outside the heap.
void release(void* memory);
// Returns false if the block would have to move.
bool resize(void* memory, size_t bytes);
size_t usable_size(void* memory);
// Fills in `objects`, `used_bytes` and `capacity`.
void read_statistics(HeapStatistics& statistics);

}  // namespace vole::c_heap
