// The memory of the collected heap, and what its parts ask of each other. Private to the heap.
//
//   vole_heap_start                   base                top                  capacity   vole_heap_end
//   | tags | cards | watches' buckets | objects and holes | fresh memory ..... | ....... |
//                                                         | the mark stack, while marking |
//
// Only what lies below `top` has been touched, in the objects and in the tags, so a large heap costs little
// until it is used. A hole's tag stands at the top, and ends the last object.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "heap/heap.h"
#include "heap/tags.h"
#include "kernel/system.h"

namespace vole::heap {

// A card stands for 512 bytes of objects. Marking and the watches each keep an entry for every card.
inline constexpr Granule granules_per_card = 64;
inline constexpr size_t card_bytes = granules_per_card * granule_bytes;

// Small objects are cut from runs that hold one size each, and medium ones from a run that they share. Each
// larger one is given exactly its own room.
inline constexpr size_t largest_small = 64;
inline constexpr size_t largest_medium = 256;
inline constexpr size_t medium_run = largest_small / granule_bytes + 1;
inline constexpr size_t large_run = 0;

// Holes are listed by size: a class for each size below 64 bytes, and then one for each power of two. The
// last has no upper bound.
inline constexpr uint32_t size_classes = 16;

struct Hole {
  Hole* next;
  size_t bytes;
};

// Zeroed granules that objects are cut from. Only the first has a tag.
struct Run {
  char* start = nullptr;
  size_t bytes = 0;
};

struct Watch;

struct Space {
  Run runs[medium_run + 1];  // those of small objects by their size in granules
  char* base = nullptr;
  size_t top = 0;  // these two count bytes from the base
  size_t capacity = 0;
  intptr_t spent = 0;   // bytes taken since the last collection, less those given back
  intptr_t budget = 0;  // how many may be taken before the next
  size_t least_run_bytes = 0;
  size_t survived = 0;  // bytes that the last collection kept
  uint32_t collections = 0;
  volatile uint8_t* unscanned_cards = nullptr;
  Watch** watch_buckets = nullptr;
  Hole* holes[size_classes] = {};
  intptr_t goroutine_bytes_survived = 0;
};

inline Space space;

// From when marking begins until the sweep has ended. Only programs with threads keep it.
inline volatile bool collecting = false;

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

// Keeps other threads from allocating and collecting, except from the reserve. It stops the program if it
// would have to end a critical section.
class Exclusive {
 public:
  [[gnu::always_inline]] Exclusive() {
    if (vole_uses_threads) take();
  }
  [[gnu::always_inline]] ~Exclusive() {
    if (vole_uses_threads) release();
  }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

 private:
  static void take();
  static void release();
};

[[gnu::always_inline]] inline void refuse_allocation_in_handler() {
  if (vole_uses_handlers && in_interrupt()) fatal("an interrupt handler must not allocate");
}

// Returns zeroed memory, or null if there is none. Not for handlers.
void* try_allocate(size_t bytes, Tag kind, uintptr_t layout);

// Gives a live object another kind. Any context.
void change_kind(const void* object, Tag kind);

[[gnu::always_inline]] inline void describe(char* object, size_t bytes, Tag kind, uintptr_t layout) {
  if (kind == described) reinterpret_cast<volatile uintptr_t*>(object + bytes)[-1] = layout;
}

// ---- Finding room. These need an Exclusive.

// Divides the heap's memory as drawn above, unless that has been done.
void lay_out();

// Makes an object of whole granules. Returns null if even a collection does not make room.
void* make_object(size_t bytes, Tag kind, uintptr_t layout);

// Fills an empty run with room for at least one object, without collecting and without moving the top past
// `top_limit`. Only a thorough search looks through all the holes of the object's own class.
bool find_room(Run& run, size_t bytes, size_t top_limit, bool thorough);

// Where the margin begins. See space.cpp.
[[gnu::always_inline]] inline size_t margin_start() { return space.capacity - space.capacity / 8; }

// What has been spent and could be garbage by now. No collection frees what living goroutines hold, so a
// growing crowd of them is no reason for one.
[[gnu::always_inline]] inline intptr_t possible_garbage() {
  const intptr_t growth = vole_go_starts_goroutines ? goroutine_bytes - space.goroutine_bytes_survived : 0;
  return growth > 0 ? space.spent - growth : space.spent;
}

// Whether enough has been allocated since the last collection to justify one that the budget does not ask
// for.
[[gnu::always_inline]] inline bool collection_is_worthwhile() {
  return possible_garbage() >= static_cast<intptr_t>(space.capacity / 8);
}

// Lists a hole, ahead of the others of its class. The caller tags it.
void list_hole(char* start, size_t bytes);

// Frees an object at once.
void free_object(Granule start);

// ---- Collecting. These need an Exclusive.

void collect();
// Marks all that is reachable.
void mark_everything();
// Returns how many bytes survive.
size_t sweep();

// Marks what the word points into, if anything. What that points to is marked by finish_marking.
void mark(uintptr_t word);
void mark_words(const void* start, const void* end, uintptr_t layout);
void mark_contents(Granule start);
void begin_marking();
void mark_pinned_objects();
void finish_marking();
// Has finish_marking mark and scan the object that holds this granule. Any context; needs the lock.
void mark_later(Granule granule);
// Whether a card has been flagged since finish_marking last looked.
inline volatile bool has_unscanned_cards = false;

// Decides, after marking, which finalizers are due; and later has them run.
void mark_for_finalizers();
void wake_finalizers();
// Whether the program has set a finalizer or a cleanup.
inline bool has_finalizers = false;

// Takes what marking has not reached out of package unique's set.
void forget_dead_interned_values();

// ---- Threads

// False in a handler and in a critical section.
bool can_wait();
void* allocate_among_threads(size_t bytes, Tag kind, uintptr_t layout);
// From here on, objects that are cut from the reserve are born marked. Call it as `marking` is set, under the
// same hold of the lock.
void note_reserve();
// Keeps the reserve, and scans the objects that have been cut from it since. Call it after the last stack has
// been scanned, since until then a thread may move pointers from there into them unnoticed.
void mark_reserve();
// After the sweep, clears the marks of objects that were cut from the reserve behind it.
void unmark_reserve();
bool is_reserve(const char* start);

}  // namespace vole::heap
