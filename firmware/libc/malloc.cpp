// C's malloc and C++'s new, on top of heap/heap.h. Their objects stay until they are freed.
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include <new>

#include "heap/heap.h"
#include "kernel/system.h"

namespace {

constexpr size_t usual_alignment = alignof(max_align_t);

bool is_power_of_two(size_t number) { return number != 0 && (number & (number - 1)) == 0; }

// realloc may return the same block, which must then do for any type.
size_t at_least_usual(size_t alignment) { return alignment > usual_alignment ? alignment : usual_alignment; }

void* fail(int error) {
  errno = error;
  return nullptr;
}

void* allocate(size_t bytes, size_t alignment = usual_alignment) {
  void* memory = vole_malloc(bytes, alignment);
  return memory != nullptr ? memory : fail(ENOMEM);
}

// There are no exceptions to throw.
void* allocate_or_stop(size_t bytes, size_t alignment) {
  void* memory = vole_malloc(bytes, alignment);
  if (memory == nullptr) vole::fatal("out of memory");
  return memory;
}

void release(void* memory) {
  if (memory != nullptr) vole_free(memory);
}

}  // namespace

extern "C" {

void* malloc(size_t bytes) { return allocate(bytes); }
void free(void* memory) { release(memory); }
size_t malloc_usable_size(void* memory) { return memory != nullptr ? vole_malloc_size(memory) : 0; }

void* calloc(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return fail(ENOMEM);
  void* memory = allocate(bytes);
  return memory != nullptr ? memset(memory, 0, bytes) : nullptr;
}

void* realloc(void* memory, size_t bytes) {
  if (memory == nullptr) return allocate(bytes);
  const size_t had = vole_malloc_size(memory);
  // A block that grows a little at a time would be copied at every step, so one that moves gets a quarter to
  // spare. The next calls must not take that away again.
  const size_t spare = had / 4;
  if (bytes <= had && bytes >= had - spare) return memory;
  if (vole_resize(memory, bytes) || (bytes <= had && bytes >= had / 2)) return memory;
  void* moved = bytes > had && bytes < had + spare ? vole_malloc(had + spare, usual_alignment) : nullptr;
  if (moved == nullptr) moved = allocate(bytes);
  if (moved == nullptr) return bytes <= had ? memory : nullptr;
  memcpy(moved, memory, bytes < had ? bytes : had);
  vole_free(memory);
  return moved;
}

void* memalign(size_t alignment, size_t bytes) {
  return is_power_of_two(alignment) ? allocate(bytes, at_least_usual(alignment)) : fail(EINVAL);
}

// Go's objects count too.
struct mallinfo mallinfo() {
  vole::HeapStatistics heap{};
  vole_heap_statistics(&heap);
  return {.arena = heap.capacity, .uordblks = heap.used_bytes, .fordblks = heap.capacity - heap.used_bytes};
}

void* aligned_alloc(size_t alignment, size_t bytes) { return memalign(alignment, bytes); }

int posix_memalign(void** result, size_t alignment, size_t bytes) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* memory = vole_malloc(bytes, at_least_usual(alignment));
  if (memory == nullptr) return ENOMEM;
  *result = memory;
  return 0;
}
}

const std::nothrow_t std::nothrow{};

using Alignment = std::align_val_t;
using NoThrow = const std::nothrow_t&;

// Each is weak, and the rest go through these four, so that a program may replace them as C++ allows.
[[gnu::weak]] void* operator new(size_t bytes) { return allocate_or_stop(bytes, usual_alignment); }
[[gnu::weak]] void* operator new(size_t bytes, Alignment to) {
  return allocate_or_stop(bytes, static_cast<size_t>(to));
}
[[gnu::weak]] void operator delete(void* memory) noexcept { release(memory); }
[[gnu::weak]] void operator delete(void* memory, Alignment) noexcept { release(memory); }

[[gnu::weak]] void* operator new[](size_t bytes) { return operator new(bytes); }
[[gnu::weak]] void* operator new[](size_t bytes, Alignment to) { return operator new(bytes, to); }
[[gnu::weak]] void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
[[gnu::weak]] void operator delete[](void* memory) noexcept { operator delete(memory); }
[[gnu::weak]] void operator delete[](void* memory, size_t) noexcept { operator delete(memory); }
[[gnu::weak]] void operator delete(void* memory, size_t, Alignment to) noexcept {
  operator delete(memory, to);
}
[[gnu::weak]] void operator delete[](void* memory, Alignment to) noexcept { operator delete(memory, to); }
[[gnu::weak]] void operator delete[](void* memory, size_t, Alignment to) noexcept {
  operator delete(memory, to);
}

[[gnu::weak]] void* operator new(size_t bytes, NoThrow) noexcept {
  return vole_malloc(bytes, usual_alignment);
}
[[gnu::weak]] void* operator new[](size_t bytes, NoThrow) noexcept {
  return vole_malloc(bytes, usual_alignment);
}
[[gnu::weak]] void* operator new(size_t bytes, Alignment to, NoThrow) noexcept {
  return vole_malloc(bytes, static_cast<size_t>(to));
}
[[gnu::weak]] void* operator new[](size_t bytes, Alignment to, NoThrow) noexcept {
  return vole_malloc(bytes, static_cast<size_t>(to));
}
