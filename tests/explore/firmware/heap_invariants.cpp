#include "heap/heap.h"
#include "heap/space.h"
#include "invariants.h"
#include "kernel/lock.h"

namespace vole::explore {
namespace {

using namespace heap;

// Returns how many holes the tags show below the top.
int check_tags() {
  const Granule top = space.top / granule_bytes;
  expect(space.top <= space.capacity && tag_at(top) == hole, "the heap's top has no tag");
  int holes = -1;
  for (Block block = 0; block <= block_of(top); ++block) {
    Tags tags = tags_of(block);
    expect(marks_in(tags) == 0, "a mark has outlasted its collection");
    for (; tags != 0; tags >>= tag_bits) holes += (tags & tag_mask) == hole ? 1 : 0;
  }
  return holes;
}

void check_free(const void* start, size_t bytes) {
  expect(offset_of(start) < space.top && tag_at(granule_of(start)) == hole, "an object is listed as free");
  expect(address_of(end_of(granule_of(start))) == static_cast<const char*>(start) + bytes,
         "a hole's size and its tags disagree");
}

// What is left of a spent reserve is a hole in no list, so the tags may show more than the lists do.
void check_collected_heap() {
  const Exclusive exclusive;
  if (space.base == nullptr) return;
  int unlisted = check_tags();
  for (const Hole* list : space.holes) {
    for (; list != nullptr; list = list->next) {
      expect(--unlisted >= 0, "a hole is listed twice");
      check_free(list, list->bytes);
    }
  }
  for (const Run& run : space.runs) {
    if (run.bytes == 0) continue;
    expect(--unlisted >= 0, "a hole is listed twice");
    check_free(run.start, run.bytes);
  }
  expect(vole_uses_threads || unlisted == 0, "a hole is in no list");
}

// Walks the row of chunks that heap/c_heap.cpp describes, by the words at their ends.
void check_c_heap() {
  constexpr size_t is_free = 1, follows_free = 2, flags = is_free | follows_free;
  void* volatile first_use = vole_malloc(1, 1);
  vole_free(first_use);
  const Lock lock;
  const size_t* header = reinterpret_cast<const size_t*>(vole_heap_start + alignof(max_align_t)) - 1;
  for (bool after_free = false;;) {
    expect(((*header & follows_free) != 0) == after_free, "a chunk is wrong about its predecessor");
    const size_t size = *header & ~flags;
    if (size == 0) break;
    expect(
        size <= static_cast<size_t>(vole_heap_end - reinterpret_cast<const char*>(header)) - sizeof(size_t),
        "a chunk ends outside the heap");
    expect(!after_free || (*header & is_free) == 0, "two free chunks adjoin");
    after_free = (*header & is_free) != 0;
    header = reinterpret_cast<const size_t*>(reinterpret_cast<const char*>(header) + size);
    expect(!after_free || header[-1] == size, "a free chunk's two sizes disagree");
  }
  expect(vole_heap_end - reinterpret_cast<const char*>(header) <= 32, "the row of chunks ends early");
}

}  // namespace
}  // namespace vole::explore

void explore_check_heap() { vole::explore::check_collected_heap(); }
void explore_check_c_heap() { vole::explore::check_c_heap(); }
