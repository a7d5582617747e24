// Turns each stretch of unmarked objects and old holes into one hole, and clears the marks. It reads tags
// only, and takes a block in one step unless a hole begins or ends there.
//
// Handlers and other threads go on pinning objects and cutting new ones from the reserve, so a block's tags
// may change after they have been read. Those of dead objects cannot. So the sweep works out what to do with
// those from its reading, and applies that to the word as it then is, in one step under the lock.
#include "heap/space.h"

namespace vole::heap {
namespace {

[[gnu::always_inline]] inline void poison([[maybe_unused]] char* start, [[maybe_unused]] const char* end) {
#ifdef VOLE_GC_ALWAYS
  __builtin_memset(start, 0xDB, end - start);
#endif
}

// Takes the holes highest first, which leaves each list with its lowest first. Returns their total size.
[[gnu::always_inline]] inline size_t replace_holes(Hole* holes) {
  __builtin_memset(space.runs, 0, sizeof space.runs);
  __builtin_memset(static_cast<void*>(space.holes), 0, sizeof space.holes);
  size_t total = 0;
  while (holes != nullptr) {
    const Hole entry = *holes;
    list_hole(reinterpret_cast<char*>(holes), entry.bytes);
    total += entry.bytes;
    holes = entry.next;
  }
  return total;
}

}  // namespace

size_t sweep() {
  Hole* holes = nullptr;
  char* open_hole = nullptr;  // the start of the hole whose end is still to be found
  const Block last_block = space.top / block_bytes;
  for (Block block = 0; block <= last_block; ++block) {
    const Tags tags = tags_of(block);
    if (tags == 0) continue;
    const Tags live = marked_kinds_in(tags);
    const Tags dead = kinds_in(tags) ^ live;
    Tags new_holes = 0;
    char* place = space.base + block * block_bytes;
    for (uint32_t shift = 0; shift <= last_tag_shift; shift += tag_bits, place += granule_bytes) {
      const Tags changes = (open_hole == nullptr ? dead : live) >> shift;
      if (changes == 0) break;
      if ((changes & kind_mask) == 0) continue;
      if (open_hole == nullptr) {
        open_hole = place;
        new_holes |= hole << shift;
      } else {
        poison(open_hole, place);
        auto* entry = reinterpret_cast<Hole*>(open_hole);
        *entry = {holes, static_cast<size_t>(place - open_hole)};
        holes = entry;
        open_hole = nullptr;
      }
    }
    const LockIf lock(tags_are_shared());
    tags_of(block) = (tags_are_shared() ? kinds_in(tags_of(block)) & ~dead : live) | new_holes;
  }
  // The top's own tag is a hole's, so one is always open here. It goes back to being fresh memory.
  poison(open_hole, space.base + space.top);
  space.top = offset_of(open_hole);
  return space.top - replace_holes(holes);
}

}  // namespace vole::heap
