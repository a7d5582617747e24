// Allocation among threads. Those at or below the ceiling share the heap under a mutex, which a collection
// holds throughout. Those above it cut their objects from a reserve, in a few dozen instructions under the
// kernel's lock. Only when the reserve is spent, or too small for the object, do they queue with the others.
#include "heap/heap.h"
#include "heap/space.h"
#include "kernel/mutex.h"

namespace vole::heap {
namespace {

// Zeroed granules. The first has the tag `reserved`, which the collector neither scans nor frees.
struct Reserve {
  char* start = nullptr;
  size_t bytes = 0;
};

Mutex heap_mutex;
Reserve active;
Reserve spare;
bool reserve_wanted = false;

size_t reserve_bytes() {
  constexpr size_t most = size_t{32} * 1024;
  const size_t share = static_cast<size_t>(vole_heap_end - vole_heap_start) / 32 & ~(granule_bytes - 1);
  return share < most ? share : most;
}

// During a collection, which may have passed it by, the object is born marked. At other times it is not, or
// it and all that it points to would outlive the next one.
void* cut_from_reserve(size_t bytes, Tag kind, uintptr_t layout) {
  const Lock lock;
  if (bytes > active.bytes) {
    if (bytes > spare.bytes) return nullptr;
    if (active.bytes != 0) replace_tag(granule_of(active.start), reserved, patterned | marked);
    active = spare;
    spare = {};
  }
  char* object = active.start;
  active.start += bytes;
  active.bytes -= bytes;
  describe(object, bytes, kind, layout);
  if (active.bytes != 0) add_to_tag(granule_of(active.start), reserved, false);
  const Granule granule = granule_of(object);
  volatile uint32_t& word = tag_words()[granule / tags_per_word];
  word = word ^ ((collecting ? hole : reserved) ^ kind) << shift_of(granule);
  return object;
}

void refill_reserve() {
  const size_t bytes = reserve_bytes();
  char* start = take_granules(bytes);
  if (start == nullptr) return;
  add_to_tag(granule_of(start), reserved, true);
  const Lock lock;
  spare = {start, bytes};
}

}  // namespace

void Exclusive::take() { heap_mutex.lock(); }
void Exclusive::release() { heap_mutex.unlock(); }

void* allocate_among_threads(size_t bytes, Tag kind, uintptr_t layout) {
  if (this_executor().priority > collector_ceiling) {
    reserve_wanted = true;
    if (void* object = cut_from_reserve(bytes, kind, layout)) return object;
  }
  const Exclusive exclusive;
  if (reserve_wanted && spare.bytes == 0) refill_reserve();
  char* object = take_granules(bytes);
  if (object == nullptr) return nullptr;
  describe(object, bytes, kind, layout);
  add_to_tag(granule_of(object), kind, true);
  return object;
}

}  // namespace vole::heap

void vole::prepare_reserve() {
  const heap::Exclusive exclusive;
  heap::reserve_wanted = true;
  if (heap::spare.bytes == 0) heap::refill_reserve();
}
