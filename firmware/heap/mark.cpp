// Marking objects, in time that grows with their number and size whatever their shape.
//
// A pointer into the middle of an object leads to a walk back to its start. The walk leaves marks behind it,
// and a later one stops at the first mark that it meets, so no block is walked over twice.
//
// Objects that are yet to be scanned wait on a stack above the heap's top, which may be small. One that does
// not fit, or that the write barrier reports, is noted in the tags instead, and its card is flagged. Only
// flagged cards are looked at again. A mark cannot say whether its object has been scanned, so the note is a
// mark on the object's second granule, with the first left unmarked. An object of one granule is marked as
// usual, and all such objects in the card are scanned again, which is two words each.
#include "heap/heap.h"
#include "heap/space.h"

namespace vole::heap {
namespace {

Granule* stack_end = nullptr;

[[gnu::always_inline]] inline Granule* stack_bottom() {
  return reinterpret_cast<Granule*>(space.base + space.top);
}

[[gnu::always_inline]] inline bool has_one_granule(Granule start) { return kind_at(start + 1) != inside; }

[[gnu::always_inline]] inline void leave_trail(Granule granule) {
  const LockIf lock(user_code_preempts());
  change_tag(granule, 0, marked);
}

void mark_granule(Granule granule) {
  Tag tag = inside;
  for (;; --granule) {
    const Tags tags = tags_up_to(granule);
    tag = tags >> last_tag_shift;
    if (tag != inside) break;
    if (tags != 0) continue;
    leave_trail(granule);
    granule = first_in_block(granule);
  }
  if (tag >= marked || tag == hole) return;
  const LockIf lock(user_code_preempts());
  if (tag != no_pointers) {
    if (stack_end == reinterpret_cast<Granule*>(vole_heap_end)) {
      mark_later(granule);
      return;
    }
    *stack_end++ = granule;
  }
  change_tag(granule, 0, marked);
}

void drain() {
  while (stack_end != stack_bottom()) mark_contents(*--stack_end);
}

// The walk from a note starts just before it. It may end at an earlier mark, which then answers for the
// object.
void scan_card(uint32_t card) {
  const Granule top = space.top / granule_bytes;
  const Granule end = (card + 1) * granules_per_card;
  for (Granule granule = card * granules_per_card; granule != end && granule < top; ++granule) {
    const Tag tag = tag_at(granule);
    if (tag < marked) continue;
    if (tag == (inside | marked)) {
      mark_granule(granule - 1);
    } else if (has_one_granule(granule)) {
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

// Finding an object's start would take the barrier too long, so a granule inside one becomes the note itself.
void mark_later(Granule granule) {
  bool is_start = true;
  bool needs_scan = true;
  // Without a barrier the only caller is mark_granule, which has looked at the tag already.
  if (user_code_preempts()) {
    const Tag tag = tag_at(granule);
    if (tag >= marked || tag == hole) return;
    is_start = tag != inside;
    needs_scan = tag != no_pointers;
  }
  if (is_start && needs_scan && !has_one_granule(granule)) ++granule;
  change_tag(granule, 0, marked);
  if (!needs_scan) return;
  space.unscanned_cards[granule / granules_per_card] = 1;
  has_unscanned_cards = true;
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
  const uintptr_t layout = kind == described ? *--end : short_layout(2, kind & pattern_mask);
  mark_words(address_of(start), end, layout);
}

void mark_pinned_objects() {
  for (Granule granule = 0; granule < space.top / granule_bytes; ++granule) {
    const Tags tags = tags_from(granule);
    if (!has_tag(tags, pinned)) {
      granule = last_in_block(granule);
    } else if ((tags & tag_mask) == pinned) {
      mark_granule(granule);
      drain();
    }
  }
}

// Nothing clears the cards at start-up. A flag that is set for no reason costs one needless look.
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
