// Finding room: in the smallest class of holes that has it, else in fresh memory, else after a collection.
#include "heap/space.h"

namespace vole::heap {
namespace {

constexpr size_t growth_step = 1024;
constexpr size_t largest_tiny = 16;
constexpr size_t least_mark_stack = 128;
constexpr size_t least_between_collections = size_t{256} * 1024;

int class_of(size_t bytes) {
  int size_class = 0;
  while (size_class < size_classes - 1 && (bytes >> size_class) >= 2 * granule_bytes) ++size_class;
  return size_class;
}

// In the margin a run is only as long as the request, so that no small object settles there.
[[clang::no_builtin]] void start_run(size_t start, size_t end, size_t bytes) {
  const size_t furthest = start + bytes > space.margin ? start + bytes : space.margin;
  if (end > furthest) {
    end = furthest;
    replace_tag(end / granule_bytes, inside, hole);
  }
  space.cursor = space.base + start;
  space.run_bytes = end - start;
  replace_tag(start / granule_bytes, hole, inside);
  auto* granules = reinterpret_cast<uint64_t*>(space.cursor);
  size_t left = end - start;
  for (; left >= 4 * granule_bytes; left -= 4 * granule_bytes, granules += 4)
    granules[0] = granules[1] = granules[2] = granules[3] = 0;
  for (; left != 0; left -= granule_bytes) *granules++ = 0;
}

// Holes of a higher class always fit. In the request's own class, only a thorough search looks past the
// first.
bool run_from_hole(size_t bytes, size_t limit, bool thorough) {
  for (Hole** list = &space.holes[class_of(bytes)]; list != space.holes + size_classes; ++list) {
    for (Hole** link = list; *link != nullptr; link = &(*link)->next) {
      Hole* found = *link;
      const size_t start = offset_of(found);
      if (start + bytes > limit) continue;
      if (found->bytes >= bytes) {
        *link = found->next;
        start_run(start, start + found->bytes, bytes);
        return true;
      }
      if (!thorough) break;
    }
  }
  return false;
}

bool run_from_top(size_t bytes, size_t limit) {
  const size_t start = space.top;
  if (start + bytes > limit) return false;
  size_t end = (start + start / 8 + bytes + growth_step - 1) & ~(growth_step - 1);
  if (end > space.capacity) end = space.capacity;
  for (size_t block = start / block_bytes; block != end / block_bytes; ++block) tag_words()[block] = 0;
  tag_words()[end / block_bytes] = hole;
  tag_words()[start / block_bytes] = hole;
  space.top = end;
  start_run(start, end, bytes);
  return true;
}

void lay_out() {
  // Each block of objects takes a word of tags. Dividing by 68 this way needs no division routine.
  const size_t usable = vole_heap_end - vole_heap_start - least_mark_stack - 16;
  size_t blocks = usable / block_bytes;
  blocks -= blocks / 16 - blocks / 256 + blocks / 4096 + 2;
  space.base = vole_heap_start + ((blocks + 2) & ~size_t{1}) * sizeof(uint32_t);
  space.capacity = blocks * block_bytes;
}

// The margin, which is the last eighth unless the heap is nearly full, is used only when a collection has not
// made room. Keeping it clear is what lets a large request succeed however the survivors are scattered.
void plan_next_collection(size_t live_bytes) {
  const size_t half_of_free = (space.capacity - live_bytes) / 2 & ~(granule_bytes - 1);
  const size_t eighth = space.capacity / 8;
  space.margin = space.capacity - (eighth < half_of_free ? eighth : half_of_free);
  space.limit = 2 * live_bytes + least_between_collections;
}

[[gnu::noinline]] bool find_run(size_t bytes) {
  if (space.base == nullptr) {
    lay_out();
    plan_next_collection(0);
  }
  retire_run();
  if (run_from_hole(bytes, space.margin, false)) return true;
  if (space.top < space.limit && run_from_top(bytes, space.margin)) return true;
  collect();
  if (run_from_hole(bytes, space.margin, true)) return true;
  // The holes are too small for what the program now wants, so allow for more of the same.
  if (space.top >= space.limit) space.limit = space.top + space.top / 2;
  return run_from_top(bytes, space.capacity) || run_from_hole(bytes, space.capacity, true);
}

}  // namespace

void replace_tag(Granule granule, Tag from, Tag to) {
  const LockIf lock(user_code_preempts());
  if (user_code_preempts() && tag_at(granule) != from) return;
  volatile uint32_t& word = tag_words()[granule / tags_per_word];
  word = word ^ (from ^ to) << shift_of(granule);
}

Granule start_of(Granule granule) {
  for (;;) {
    const uint32_t kinds_up_to_here = (tag_words()[granule / tags_per_word] & kind_mask * each_tag)
                                      << (28 - shift_of(granule));
    if (kinds_up_to_here >> 28 != inside) return granule;
    if (kinds_up_to_here == 0) granule -= granule % tags_per_word;
    --granule;
  }
}

Granule end_of(Granule granule) {
  for (;;) {
    ++granule;
    const uint32_t kinds_from_here =
        (tag_words()[granule / tags_per_word] & kind_mask * each_tag) >> shift_of(granule);
    if ((kinds_from_here & kind_mask) != inside) return granule;
    if (kinds_from_here == 0) granule |= tags_per_word - 1;
  }
}

void list_hole(char* start, size_t bytes) {
  Hole*& list = space.holes[class_of(bytes)];
  auto* entry = reinterpret_cast<Hole*>(start);
  *entry = {list, bytes};
  list = entry;
}

void retire_run() {
  if (space.run_bytes == 0) return;
  replace_tag(granule_of(space.cursor), inside, hole);
  list_hole(space.cursor, space.run_bytes);
  space.run_bytes = 0;
}

[[gnu::always_inline]] char* take_granules(size_t bytes) {
#ifdef VOLE_GC_ALWAYS
  collect();
#endif
  if (bytes > space.run_bytes && !find_run(bytes)) [[unlikely]]
    return nullptr;
  char* start = space.cursor;
  space.run_bytes -= bytes;
  // Tiny objects come from the other end than the rest, so that their deaths leave holes worth having.
  if (bytes > largest_tiny) return start + space.run_bytes;
  space.cursor = start + bytes;
  return start;
}

void collect() {
  if (space.top == 0) return;
  retire_run();
  ++space.collections;
  if (vole_uses_threads) collecting = true;
  mark_everything();
  plan_next_collection(sweep());
  if (vole_uses_threads) collecting = false;
  if (vole_uses_finalizers) wake_finalizers();
}

}  // namespace vole::heap
