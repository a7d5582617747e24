// Handlers and other threads go on running during a collection. It finds everything that was reachable when
// it began, because they report each pointer that they are about to overwrite.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/features.h"

namespace vole {

// The number of the collection that is marking, or 0.
inline volatile uint32_t marking = 0;

[[gnu::always_inline]] inline bool barrier_needed() {
  return vole_uses_heap && user_code_preempts() && marking != 0;
}

// Keeps whatever these words point to alive through this collection. Any context; a few steps a word.
void shade(const void* address, size_t bytes);
// The same for one pointer.
void shade_under_lock(const void* pointer);

// For the scheduler, while barrier_needed(): says that a thread is about to run, which may shade its stack.
void shade_thread(Executor& thread);

}  // namespace vole

// Compiled Go calls this before it overwrites memory that may hold pointers.
extern "C" void vole_write_barrier(const void* address, size_t bytes);
