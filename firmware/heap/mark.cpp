// Marking objects, in time that grows with their number and size whatever their shape.
//
// A pointer into the middle of an object leads to a walk back to its start. The walk leaves marks behind it,
// and a later one stops at the first mark that it meets, so no block is walked over twice.
//
// Objects that are yet to be scanned wait on a stack above the heap's top, which may be small. One that does
// not fit, or that the write barrier reports, is marked and has its card flagged instead. All marked objects
// that start in a flagged card are scanned again. Each flag comes with a new mark in that card, so the number
// of times is bounded.
#include "heap/heap.h"
#include "heap/space.h"

namespace vole::heap {
namespace {

Granule* stack_end = nullptr;

[[gnu::always_inline]] inline Granule* stack_bottom() {
  return reinterpret_cast<Granule*>(space.base + space.top);
}

[[gnu::always_inline]] inline void set_mark(Granule granule) {
  const LockIf lock(user_code_preempts());
  change_tag(granule, 0, marked);
}

[[gnu::always_inline]] inline void flag_card(Granule granule) {
  space.unscanned_cards[granule / granules_per_card] = 1;
  has_unscanned_cards = true;
}

void mark_granule(Granule granule) {
  Tags tags = tags_up_to(granule);
  while (tags == 0) {
    set_mark(granule);
    granule = first_in_block(granule) - 1;
    tags = tags_of(block_of(granule));
  }
  for (; tags >> last_tag_shift == inside; tags <<= tag_bits) --granule;
  const Tag tag = tags >> last_tag_shift;
  if (tag >= marked || tag == hole) return;
  set_mark(granule);
  if (tag == no_pointers) return;
  if (stack_end == reinterpret_cast<Granule*>(vole_heap_end)) {
    flag_card(granule);
  } else {
    *stack_end++ = granule;
  }
}

// Most of what a waiting goroutine holds is its frames. Few of their words point into the heap, and most of
// those to an object that is marked already.
[[gnu::always_inline]] inline void mark_every_word(const void* start, const void* end) {
  constexpr size_t words_per_granule = granule_bytes / sizeof(uintptr_t);
  const auto base = reinterpret_cast<uintptr_t>(space.base);
  const size_t top = space.top;
  const auto* word = static_cast<const uintptr_t*>(start);
  do {
#pragma clang loop unroll(full)
    for (size_t index = 0; index != words_per_granule; ++index) {
      const size_t offset = word[index] - base;
      if (offset >= top) [[likely]]
        continue;
      const Granule granule = offset / granule_bytes;
      if (tags_up_to(granule) >> last_tag_shift < marked) mark_granule(granule);
    }
    word += words_per_granule;
  } while (word != end);
}

void drain() {
  while (stack_end != stack_bottom()) mark_contents(*--stack_end);
}

// The walk from a mark inside an object starts just before that. It may end at an earlier mark, which then
// answers for the object.
void scan_card(uint32_t card) {
  const Granule top = space.top / granule_bytes;
  const Granule end = (card + 1) * granules_per_card;
  for (Granule granule = card * granules_per_card; granule != end && granule < top; ++granule) {
    const Tag tag = tag_at(granule);
    if (tag < marked) continue;
    if (tag == (inside | marked)) {
      mark_granule(granule - 1);
    } else {
      mark_contents(granule);
    }
    drain();
  }
}

}  // namespace

void begin_marking() { stack_end = stack_bottom(); }

void mark(uintptr_t word) {
  const size_t offset = offset_of(reinterpret_cast<void*>(word));
  if (offset < space.top) mark_granule(offset / granule_bytes);
}

// Finding an object's start would take the barrier too long, so it marks the very granule.
[[gnu::always_inline]] void mark_later(Granule granule) {
  volatile Tags& tags = tags_of(block_of(granule));
  const Tags before = tags;
  const Tag tag = before >> shift_of(granule) & tag_mask;
  if (tag >= marked || tag == hole) return;
  tags = before | marked << shift_of(granule);
  if (tag != no_pointers) flag_card(granule);
}

void mark_words(const void* start, const void* end, uintptr_t layout) {
  const uint32_t short_pattern = layout >> layout_pattern_shift;
  const uint32_t* pattern = &short_pattern;
  uint32_t length = layout >> layout_length_shift & layout_length_mask;
  if ((layout & layout_is_short) == 0) {
    if (layout == layout_no_pointers) return;
    pattern = reinterpret_cast<const uint32_t*>(layout);
    length = *pattern++;
  }
  uint32_t index = 0;
  for (const auto* word = static_cast<const void* const*>(start); word < end; ++word) {
    const size_t offset = offset_of(*word);
    if (offset < space.top && (pattern[index / 32] >> index % 32 & 1) != 0)
      mark_granule(offset / granule_bytes);
    if (++index == length) index = 0;
  }
}

void mark_contents(Granule start) {
  const Tag kind = kind_at(start);
  if (kind == no_pointers) return;
  static_assert((pinned & pattern_mask) == (all_pointers & pattern_mask));
  const auto* end = reinterpret_cast<const uintptr_t*>(address_of(end_of(start)));
  if (vole_go_starts_goroutines && (kind & pattern_mask) == pattern_mask) {
    mark_every_word(address_of(start), end);
    return;
  }
  const uintptr_t layout = kind == described ? *--end : short_layout(2, kind & pattern_mask);
  mark_words(address_of(start), end, layout);
}

void mark_pinned_objects() {
  for (Block block = 0; block <= space.top / block_bytes; ++block) {
    Tags tags = tags_of(block);
    if (!has_tag(tags, pinned)) continue;
    for (Granule granule = block * granules_per_block; tags != 0; ++granule, tags >>= tag_bits) {
      if ((tags & tag_mask) != pinned) continue;
      mark_granule(granule);
      drain();
    }
  }
}

void finish_marking() {
  drain();
  while (has_unscanned_cards) {
    has_unscanned_cards = false;
    for (uint32_t card = 0; card * card_bytes < space.top; ++card) {
      if (space.unscanned_cards[card] == 0) continue;
      space.unscanned_cards[card] = 0;
      scan_card(card);
    }
  }
}

}  // namespace vole::heap
