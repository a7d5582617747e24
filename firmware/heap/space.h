// How the heap's memory is laid out. Private to the heap.
//
// Objects are runs of 8-byte granules, with no header. A table ahead of them has a 4-bit tag for each
// granule: an object or a hole starts wherever the tag's kind is not `inside`. Only the part below `top` has
// been touched, in the table and in the objects; above it lies the collector's mark stack.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/features.h"
#include "kernel/lock.h"
#include "platform.h"

namespace vole::heap {

using Tag = uint32_t;
using Granule = uint32_t;

inline constexpr Tag inside = 0;
inline constexpr Tag hole = 1;
inline constexpr Tag described = 2;  // the object's last word is its layout
inline constexpr Tag pinned = 3;     // a root; both words of each granule may be pointers
inline constexpr Tag patterned = 4;  // plus a bit for each word of a granule that is a pointer
inline constexpr Tag kind_mask = 7;
inline constexpr Tag marked = 8;
inline constexpr Tag all_pointers = patterned | 3;
inline constexpr Tag reserved = hole | marked;  // set aside for threads above the ceiling

inline constexpr size_t granule_bytes = 8;
inline constexpr Granule tags_per_word = 8;
inline constexpr size_t block_bytes = granule_bytes * tags_per_word;
inline constexpr uint32_t each_tag = 0x11111111;

// Holes are listed by size class: 8 to 15 bytes, 16 to 31, and so on. The last class has no upper bound.
inline constexpr int size_classes = 12;

struct Hole {
  Hole* next;
  size_t bytes;
};

struct Space {
  char* cursor = nullptr;  // the zeroed run that allocation is cutting from; its tags are all `inside`
  size_t run_bytes = 0;
  char* base = nullptr;
  size_t top = 0;     // these four count bytes from the base; a hole's tag stands at the top
  size_t limit = 0;   // collect rather than grow past this
  size_t margin = 0;  // from here on, allocate only after a collection
  size_t capacity = 0;
  uint32_t collections = 0;
  Hole* holes[size_classes] = {};
};

inline Space space;

// From before marking begins until the sweep has ended. Only programs with threads keep it.
inline volatile bool collecting = false;

[[gnu::always_inline]] inline volatile uint32_t* tag_words() {
  return reinterpret_cast<uint32_t*>(vole_heap_start);
}
[[gnu::always_inline]] inline uint32_t shift_of(Granule granule) { return granule % tags_per_word * 4; }
[[gnu::always_inline]] inline Tag tag_at(Granule granule) {
  return tag_words()[granule / tags_per_word] >> shift_of(granule) & 15;
}
[[gnu::always_inline]] inline char* address_of(Granule granule) {
  return space.base + granule * granule_bytes;
}

// At least `space.top` for an address outside the heap.
[[gnu::always_inline]] inline size_t offset_of(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(space.base);
}

[[gnu::always_inline]] inline Granule granule_of(const void* address) {
  return offset_of(address) / granule_bytes;
}

// Handlers and other threads change tags too, and eight share a word.
[[gnu::always_inline]] inline void add_to_tag(Granule granule, Tag bits, bool shared) {
  const LockIf lock(shared);
  volatile uint32_t& word = tag_words()[granule / tags_per_word];
  word = word | bits << shift_of(granule);
}

// Does nothing if the tag is no longer `from`.
void replace_tag(Granule granule, Tag from, Tag to);

// The first granule of the object or hole that holds this one, and the first of the one after it.
Granule start_of(Granule granule);
Granule end_of(Granule granule);

// Lists a hole. The caller tags it.
void list_hole(char* start, size_t bytes);
// Turns what is left of the current run into a hole.
void retire_run();

// Keeps other threads from allocating and collecting, except from the reserve.
class Exclusive {
 public:
  [[gnu::always_inline]] Exclusive() : taken_(vole_uses_threads) {
    if (taken_) take();
  }
  [[gnu::always_inline]] ~Exclusive() {
    if (taken_) release();
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

 private:
  static void take();
  static void release();

  bool taken_;
};

// The rest need an Exclusive.

// Returns zeroed granules whose tags are all `inside`, or null.
char* take_granules(size_t bytes);
void collect();
void mark_everything();
// Returns how many bytes survive.
size_t sweep();

// Marks what the word points into, if anything. What that points to is marked by finish_marking.
void mark(uintptr_t word);
void mark_contents(Granule start);
void finish_marking();

// Decides, after marking, which finalizers are due; and later has them run.
void mark_for_finalizers();
void wake_finalizers();

// Allocation by programs with threads. Returns null if there is no memory.
void* allocate_among_threads(size_t bytes, Tag kind, uintptr_t layout);
void count_allocation(size_t bytes);

[[gnu::always_inline]] inline void describe(char* object, size_t bytes, Tag kind, uintptr_t layout) {
  if (kind == described) reinterpret_cast<volatile uintptr_t*>(object + bytes)[-1] = layout;
}

}  // namespace vole::heap
