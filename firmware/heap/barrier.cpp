#include "heap/barrier.h"

#include "heap/space.h"

// A thread with a deadline waits for this, so words that point elsewhere cost as little as they can. The top
// stands still while a collection marks.
void vole::shade(const void* address, size_t bytes) {
  const auto base = reinterpret_cast<uintptr_t>(heap::space.base);
  const size_t top = heap::space.top;
  const auto start = reinterpret_cast<uintptr_t>(address);
  for (uintptr_t at = start & ~uintptr_t{3}; at < start + bytes; at += sizeof(uintptr_t)) {
    const size_t offset = *reinterpret_cast<const volatile uintptr_t*>(at) - base;
    if (offset >= top) continue;
    const Lock lock;
    if (marking != 0 && offset < heap::space.top) heap::mark_later(offset / heap::granule_bytes);
  }
}

void vole::shade_under_lock(const void* pointer) {
  const size_t offset = heap::offset_of(pointer);
  if (marking != 0 && offset < heap::space.top) heap::mark_later(offset / heap::granule_bytes);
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
