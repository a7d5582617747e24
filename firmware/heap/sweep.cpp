// Turns unmarked objects into holes. It reads tags only, and passes over dead memory a block at a time.
#include "heap/space.h"

namespace vole::heap {
namespace {

constexpr Granule none = ~Granule{0};

[[gnu::always_inline]] inline void poison([[maybe_unused]] Granule start, [[maybe_unused]] Granule end) {
#ifdef VOLE_GC_ALWAYS
  __builtin_memset(address_of(start), 0xDB, (end - start) * granule_bytes);
#endif
}

void close_hole(Granule start, Granule end) {
  if (start == end) return;
  poison(start, end);
  replace_tag(start, inside, hole);
  list_hole(address_of(start), (end - start) * granule_bytes);
}

}  // namespace

size_t sweep() {
  for (Hole*& list : space.holes) list = nullptr;
  Granule hole_start = none;
  Granule free_granules = 0;
  const Granule top = space.top / granule_bytes;
  for (Granule block = 0; block != top / tags_per_word; ++block) {
    volatile uint32_t& word = tag_words()[block];
    const uint32_t tags = word;
    if (tags == 0) continue;
    if (hole_start != none && (tags & marked * each_tag) == 0) {
      word = 0;
      continue;
    }
    Granule granule = block * tags_per_word;
    do {
      const Tag tag = word >> shift_of(granule) & 15;
      if (tag > marked) {
        if (hole_start != none) {
          free_granules += granule - hole_start;
          close_hole(hole_start, granule);
          hole_start = none;
        }
        if (!vole_uses_threads || tag != reserved) replace_tag(granule, tag, tag & kind_mask);
      } else if (tag != inside) {
        if (hole_start == none && tag != marked) hole_start = granule;
        replace_tag(granule, tag, inside);
      }
    } while (++granule % tags_per_word != 0);
  }
  // Free memory at the end goes back above the top.
  if (hole_start != none) {
    const Granule new_top = (hole_start + tags_per_word - 1) & ~(tags_per_word - 1);
    close_hole(hole_start, new_top);
    poison(new_top, top);
    tag_words()[new_top / tags_per_word] = hole;
    space.top = new_top * granule_bytes;
  }
  return space.top - free_granules * granule_bytes;
}

}  // namespace vole::heap
