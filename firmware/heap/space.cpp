// Where objects go, and when to collect.
//
// Objects never move, so a few small ones that live long could leave no room for a large one. Three rules
// keep them together. Small objects of one size are cut from a run of their own, so they do not alternate
// with garbage of other sizes. Room comes from the tightest hole in sight, and of equals the lowest, so new
// objects fill the gaps beside old ones. And a collection comes when a budget is spent, long before a mostly
// empty heap has been walked through.
//
// The last eighth of the heap is a margin, kept clear for large objects. Keeping it must not cost a
// collection at every other allocation, so it is used whenever less than an eighth has been allocated since
// the last one.
#include "heap/space.h"

namespace vole::heap {
namespace {

constexpr size_t kibibyte = 1024;

uint32_t class_of(size_t bytes) {
  constexpr uint32_t last_exact_class = 7;
  Granule granules = bytes / granule_bytes;
  if (granules <= last_exact_class) return granules;
  uint32_t size_class = last_exact_class;
  for (; granules > last_exact_class && size_class != size_classes - 1; granules /= 2) ++size_class;
  return size_class;
}

// Takes the tightest of the first few holes in the first class that has a fit. In a heap that is nearly full,
// any hole would do as well at first, but what it left over would soon be too small for anything.
Hole* take_hole(size_t bytes, bool thorough) {
  for (Hole** list = &space.holes[class_of(bytes)]; list != space.holes + size_classes; ++list) {
    if (*list == nullptr) continue;
    uint32_t patience = thorough ? UINT32_MAX : 16;
    Hole** best = nullptr;
    size_t least_excess = INTPTR_MAX;
    for (Hole** link = list; *link != nullptr && patience != 0; link = &(*link)->next, --patience) {
      const size_t excess = (*link)->bytes - bytes;  // wraps round if the hole is too small
      if (excess >= least_excess) continue;
      best = link;
      least_excess = excess;
      if (excess == 0) break;
    }
    if (best == nullptr) continue;
    Hole* found = *best;
    *best = found->next;
    return found;
  }
  return nullptr;
}

[[clang::no_builtin]] void clear_granules(char* start, size_t bytes) {
  auto* granules = reinterpret_cast<uint64_t*>(start);
  for (; bytes >= 4 * granule_bytes; bytes -= 4 * granule_bytes, granules += 4)
    granules[0] = granules[1] = granules[2] = granules[3] = 0;
  for (; bytes != 0; bytes -= granule_bytes) *granules++ = 0;
}

// The budget lets the heap grow to three times what is live, so that marking costs little for each byte
// allocated. While little is live it lets a little over half of the heap be used, and keeps the rest whole.
void plan_next_collection(size_t live) {
  constexpr size_t largest_allowance = 256 * kibibyte;
  size_t allowance = space.capacity / 2 + 24 * kibibyte;
  if (allowance > largest_allowance) allowance = largest_allowance;
  if (allowance < 3 * live) allowance = 3 * live;
  if (allowance > space.capacity) allowance = space.capacity;
  const size_t budget = allowance - live;
  space.survived = live;
  space.spent = 0;
  if (vole_go_starts_goroutines) space.goroutine_bytes_survived = goroutine_bytes;
  space.budget = static_cast<intptr_t>(budget);
  // Runs that have barely been started must not use up much of the budget.
  constexpr size_t most_run_bytes = 2 * kibibyte;
  space.least_run_bytes = budget / 32 < most_run_bytes ? budget / 32 : most_run_bytes;
#ifdef VOLE_GC_ALWAYS
  space.least_run_bytes = 0;
#endif
}

bool is_within_budget(size_t bytes) {
  const intptr_t spent = space.spent + static_cast<intptr_t>(bytes);
  // An object with a finalizer outlasts the collection that finds it dead, so that one must leave some room.
  if (vole_uses_finalizers && has_finalizers &&
      spent > static_cast<intptr_t>((space.capacity - space.survived) / 4 * 3))
    return false;
  return possible_garbage() + static_cast<intptr_t>(bytes) <= space.budget;
}

[[gnu::noinline]] bool refill_run(Run& run, size_t bytes) {
  lay_out();
  if (run.bytes != 0) {
    list_hole(run.start, run.bytes);
    space.spent -= static_cast<intptr_t>(run.bytes);
    run.bytes = 0;
  }
  for (bool collected = false;; collected = true) {
    if (collected || is_within_budget(bytes)) {
      if (find_room(run, bytes, margin_start(), /*thorough=*/false)) return true;
      if (!collection_is_worthwhile() && find_room(run, bytes, space.capacity, /*thorough=*/true))
        return true;
    }
    if (collected) return false;
    collect();
  }
}

}  // namespace

// The mark stack gets a byte for each card on top of its least size, so that it is the deeper the more there
// can be to mark.
[[gnu::always_inline]] void lay_out() {
  if (space.base != nullptr) return;
  constexpr size_t least_mark_stack = 128;
  constexpr size_t for_rounding = 32;
  constexpr size_t blocks_per_card = card_bytes / block_bytes;
  constexpr size_t bytes_per_card = card_bytes + blocks_per_card * sizeof(Tags) + sizeof(uint8_t) + 1;
  // The objects' share in 256ths, which needs no routine for division.
  const size_t share = vole_uses_finalizers ? 256 * card_bytes / (bytes_per_card + sizeof(Watch*))
                                            : 256 * card_bytes / bytes_per_card;
  const size_t usable = vole_heap_end - vole_heap_start - least_mark_stack - for_rounding;
  const size_t blocks = usable / block_bytes * share / 256;
  const size_t cards = blocks / blocks_per_card + 1;
  char* place = vole_heap_start + (blocks + 1) * sizeof(Tags);
  if (vole_uses_finalizers) {
    space.watch_buckets = reinterpret_cast<Watch**>(place);
    place += cards * sizeof(Watch*);
  }
  space.unscanned_cards = reinterpret_cast<uint8_t*>(place);
  space.base = __builtin_align_up(place + cards * sizeof(uint8_t), granule_bytes);
  space.capacity = blocks * block_bytes;
  tags_of(0) = hole;
  __builtin_memset(place, 0, cards);
  plan_next_collection(0);
}

void list_hole(char* start, size_t bytes) {
  Hole*& list = space.holes[class_of(bytes)];
  auto* entry = reinterpret_cast<Hole*>(start);
  *entry = {list, bytes};
  list = entry;
}

// The run keeps the tag of the hole that it was, or that of the top.
bool find_room(Run& run, size_t bytes, size_t top_limit, bool thorough) {
  Hole* found = take_hole(bytes, thorough);
  const size_t start = found != nullptr ? offset_of(found) : space.top;
  const size_t limit = found != nullptr ? start + found->bytes : top_limit;
  if (start + bytes > limit) return false;
  // Doubling keeps the run a whole number of objects.
  if (bytes <= largest_medium) {
    while (bytes < space.least_run_bytes) bytes *= 2;
  }
  size_t end = start + bytes;
  if (end > limit) end = limit;
  if (found == nullptr) {
    for (Block block = start / block_bytes; block != end / block_bytes;) tags_of(++block) = 0;
    space.top = end;
  } else if (end != limit) {
    list_hole(space.base + end, limit - end);
  }
  if (found == nullptr || end != limit) set_tag(end / granule_bytes, hole);
  run = {space.base + start, end - start};
  space.spent += static_cast<intptr_t>(run.bytes);
  clear_granules(run.start, run.bytes);
  return true;
}

// Objects come from the run's end, so that what is left of it is always a hole with a tag.
[[gnu::always_inline]] void* make_object(size_t bytes, Tag kind, uintptr_t layout) {
#ifdef VOLE_GC_ALWAYS
  collect();
#endif
  size_t index = bytes / granule_bytes;
  if (bytes > largest_small) index = bytes <= largest_medium ? medium_run : large_run;
  Run& run = space.runs[index];
  if (bytes > run.bytes && !refill_run(run, bytes)) [[unlikely]]
    return nullptr;
  run.bytes -= bytes;
  char* object = run.start + run.bytes;
  describe(object, bytes, kind, layout);
  set_tag(granule_of(object), kind);
  return object;
}

// Joining the hole to its neighbours is left to the next sweep.
void free_object(Granule start) {
  const Granule end = end_of(start);
  const size_t bytes = (end - start) * granule_bytes;
  set_tag(start, hole);
  space.spent -= static_cast<intptr_t>(bytes);
  if (end * granule_bytes != space.top) {
    list_hole(address_of(start), bytes);
    return;
  }
  set_tag(end, inside);
  space.top -= bytes;
}

void collect() {
  if (space.base == nullptr) return;
  ++space.collections;
  mark_everything();
  plan_next_collection(sweep());
  if (vole_uses_threads) unmark_reserve();
  if (vole_uses_finalizers) wake_finalizers();
}

}  // namespace vole::heap
