// The table that says where objects start and what the collector knows of them. Private to the heap.
//
// Objects are runs of 8-byte granules, with no header. Each granule has a tag of four bits: three for a kind,
// and a mark. An object or a hole starts at each granule whose kind is not `inside`, and ends where the next
// starts. Eight tags share a word, which covers a block of 64 bytes, so most walks take a block in one step.
//
// Between collections no tag has a mark. During one, a mark on an object's first granule says that it is
// live. A mark on an `inside` granule says that the object around it is marked already, or will be before
// marking ends.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/features.h"
#include "kernel/lock.h"
#include "platform.h"

namespace vole::heap {

using Granule = uint32_t;  // counts granules from the first object's place
using Block = uint32_t;    // likewise
using Tag = uint32_t;
using Tags = uint32_t;  // those of one block, with the first in the lowest bits

inline constexpr Tag inside = 0;
inline constexpr Tag hole = 1;
inline constexpr Tag described = 2;  // the object's last word is its layout
inline constexpr Tag pinned = 3;     // a root; any word may be a pointer
inline constexpr Tag no_pointers =
    4;  // this and the next three kinds hold a pattern for a granule's two words
inline constexpr Tag pattern_mask = 0b11;
inline constexpr Tag all_pointers = no_pointers | pattern_mask;
inline constexpr Tag kind_mask = 7;
inline constexpr Tag marked = 8;
inline constexpr Tag tag_mask = kind_mask | marked;

inline constexpr uint32_t tag_bits = 4;
inline constexpr Granule granules_per_block = 8;
inline constexpr uint32_t last_tag_shift = (granules_per_block - 1) * tag_bits;
inline constexpr size_t granule_bytes = 8;
inline constexpr size_t block_bytes = granule_bytes * granules_per_block;

// ---- All the tags of a block at once

[[gnu::always_inline]] constexpr Tags in_each_tag(Tag bits) { return bits * 0x11111111; }
[[gnu::always_inline]] constexpr Tags kinds_in(Tags tags) { return tags & in_each_tag(kind_mask); }
[[gnu::always_inline]] constexpr Tags marks_in(Tags tags) { return tags & in_each_tag(marked); }

// Taking one from a mark leaves the three bits below it set, which are its tag's kind.
[[gnu::always_inline]] constexpr Tags marked_kinds_in(Tags tags) {
  return tags & (marks_in(tags) - marks_in(tags) / marked);
}

// Equal tags cancel to zero, and only a tag of zero gains its top bit when one is taken from it.
[[gnu::always_inline]] constexpr bool has_tag(Tags tags, Tag wanted) {
  const Tags differences = tags ^ in_each_tag(wanted);
  return marks_in((differences - in_each_tag(1)) & ~differences) != 0;
}

// ---- The table

[[gnu::always_inline]] inline volatile Tags& tags_of(Block block) {
  return reinterpret_cast<Tags*>(vole_heap_start)[block];
}
[[gnu::always_inline]] inline Block block_of(Granule granule) { return granule / granules_per_block; }
[[gnu::always_inline]] inline uint32_t shift_of(Granule granule) {
  return granule % granules_per_block * tag_bits;
}
[[gnu::always_inline]] inline Granule first_in_block(Granule granule) {
  return granule & ~(granules_per_block - 1);
}
[[gnu::always_inline]] inline Granule last_in_block(Granule granule) {
  return granule | (granules_per_block - 1);
}

// This granule's tag in the lowest bits, and above it those that follow in its block.
[[gnu::always_inline]] inline Tags tags_from(Granule granule) {
  return tags_of(block_of(granule)) >> shift_of(granule);
}

// This granule's tag in the highest bits, and below it those that come before in its block.
[[gnu::always_inline]] inline Tags tags_up_to(Granule granule) {
  return tags_of(block_of(granule)) << (last_tag_shift - shift_of(granule));
}

[[gnu::always_inline]] inline Tag tag_at(Granule granule) { return tags_from(granule) & tag_mask; }
[[gnu::always_inline]] inline Tag kind_at(Granule granule) { return tags_from(granule) & kind_mask; }

// Whether a handler or another thread may change a tag even while nothing marks. Then each change of a word
// of tags needs the lock, and must not write back anything that it read before taking that.
[[gnu::always_inline]] inline bool tags_are_shared() {
  return vole_uses_threads || (vole_uses_handlers && vole_uses_pins);
}

// Clears some bits of a tag, and then sets some. The caller sees to the lock.
[[gnu::always_inline]] inline void change_tag(Granule granule, Tag cleared, Tag set) {
  volatile Tags& tags = tags_of(block_of(granule));
  tags = (tags & ~(cleared << shift_of(granule))) | set << shift_of(granule);
}

[[gnu::always_inline]] inline void set_tag(Granule granule, Tag tag) {
  const LockIf lock(tags_are_shared());
  change_tag(granule, tag_mask, tag);
}

// The first granule of the object or hole that holds this one, and the first of the one after it. They take
// time in proportion to the distance. For a live object they are right in any context and at any time.
Granule start_of(Granule granule);
Granule end_of(Granule granule);

}  // namespace vole::heap
