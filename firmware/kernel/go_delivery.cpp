#include "kernel/go_delivery.h"

#include "heap/barrier.h"
#include "kernel/goroutine.h"

namespace vole {
namespace {

struct [[gnu::may_alias]] Word {
  void* pointer;  // or any other bits
};

Delivery posted;
volatile bool unfinished = false;

// What bytes_at_slot said of the posted delivery's partner, and for which slot.
struct {
  const void* slot;
  size_t bytes_at_slot;
} cut;

// During a collection a pointer must be shaded before it moves. Both together would hold the lock for too
// long, so one step finds it, the next shades it, and the third moves it.
struct {
  const void* to_shade;
  uint32_t shaded_in;  // the collection for which that has been seen to, or 0
} next_word;

template <typename Unit>
[[gnu::always_inline]] inline Unit& unit_at(const void* start, size_t offset) {
  return *reinterpret_cast<Unit*>(reinterpret_cast<uintptr_t>(start) + offset);
}

template <typename Unit>
[[gnu::always_inline]] inline void shift_unit(const void* from, void* cell, void* to, size_t offset) {
  Unit unit = from != nullptr ? unit_at<Unit>(from, offset) : Unit{};
  if (cell != nullptr) {
    const Unit held = unit_at<Unit>(cell, offset);
    unit_at<Unit>(cell, offset) = unit;
    unit = held;
  }
  if (to != nullptr) unit_at<Unit>(to, offset) = unit;
}

[[gnu::always_inline]] inline bool whole_words(const void* from, void* cell, void* to, size_t bytes) {
  const uintptr_t places =
      reinterpret_cast<uintptr_t>(from) | reinterpret_cast<uintptr_t>(cell) | reinterpret_cast<uintptr_t>(to);
  return (places | bytes) % sizeof(Word) == 0;
}

// Moves the last `units` words or bytes, but none of the first `floor`, and returns how many bytes are left.
[[gnu::always_inline]] inline size_t shift_some(const void* from, void* cell, void* to, size_t bytes,
                                                size_t floor, size_t units) {
  if (!whole_words(from, cell, to, bytes)) {
    const size_t left = bytes > floor + units ? bytes - units : floor;
    while (bytes != left) shift_unit<uint8_t>(from, cell, to, --bytes);
    return left;
  }
  if (barrier_needed() && posted.holds_pointers) {
    // The receiver's place is a temporary, so only what it gets needs the barrier.
    const void* source = cell != nullptr ? cell : from;
    void* pointer = source != nullptr ? unit_at<Word>(source, bytes - sizeof(Word)).pointer : nullptr;
    if (pointer != nullptr && next_word.shaded_in != marking) {
      next_word = {pointer, marking};
      return bytes;
    }
    next_word.shaded_in = 0;
    shift_unit<Word>(from, cell, to, bytes -= sizeof(Word));
    return bytes;
  }
  const size_t left = bytes > floor + units * sizeof(Word) ? bytes - units * sizeof(Word) : floor;
  while (bytes != left) shift_unit<Word>(from, cell, to, bytes -= sizeof(Word));
  return left;
}

// Needs the lock. The partner's slot is read afresh, as its frames may have left the stack meanwhile. That
// may also have cut its value in two, and finding out is a step of its own.
[[gnu::always_inline]] inline void take_step() {
  Goroutine* partner = posted.partner;
  if (posted.bytes == 0) {
    unfinished = false;
    if (partner != nullptr) make_ready(*partner);
    return;
  }
  if (vole_uses_heap && next_word.to_shade != nullptr) {
    if (barrier_needed()) shade_under_lock(next_word.to_shade);
    next_word.to_shade = nullptr;
    return;
  }
  size_t floor = 0;
  size_t units = two_cores() ? 1 : 2;
  if (partner != nullptr) {
    void* place = slot_of(*partner);
    if (may_be_cut(*partner) && place != nullptr) {
      if (place != cut.slot) {
        cut = {place, bytes_at_slot(*partner, posted.bytes)};
        return;
      }
      units = 1;  // This makes up for the tests here.
      if (posted.bytes > cut.bytes_at_slot) {
        floor = cut.bytes_at_slot;
        place = reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(vole_shared_stack_top) - floor);
      }
    }
    (posted.partner_sends ? posted.from : posted.to) = place;
  }
  posted.bytes = shift_some(posted.from, posted.cell, posted.to, posted.bytes, floor, units);
  if (posted.bytes != 0) return;
  cut.slot = nullptr;
  if (partner == nullptr) unfinished = false;
}

}  // namespace

[[gnu::noinline, clang::no_builtin]] void shift(const void* from, void* cell, void* to, size_t bytes) {
  if (whole_words(from, cell, to, bytes)) {
    for (; bytes != 0; bytes -= sizeof(Word)) shift_unit<Word>(from, cell, to, bytes - sizeof(Word));
  } else {
    while (bytes-- != 0) shift_unit<uint8_t>(from, cell, to, bytes);
  }
}

void shift_with(const Goroutine& partner, bool partner_sends, void* cell, void* own, size_t bytes) {
  void* place = partner.slot;
  for (size_t piece = bytes_at_slot(partner, bytes);; piece = bytes) {
    shift(partner_sends ? place : own, cell, partner_sends ? own : place, piece);
    bytes -= piece;
    if (bytes == 0) return;
    place = vole_shared_stack_top;
    if (cell != nullptr) cell = static_cast<char*>(cell) + piece;
    if (own != nullptr) own = static_cast<char*>(own) + piece;
  }
}

void post(const Delivery& delivery) {
  vole_uses_go_channels = true;
  posted = delivery;
  unfinished = true;
}

void finish_delivery() {
  while (unfinished) {
    const Lock lock;
    if (unfinished) take_step();
  }
}

uint32_t enter_lock_between_deliveries() {
  for (;;) {
    const uint32_t state = enter_lock();
    if (!unfinished) return state;
    leave_lock(state);
    finish_delivery();
  }
}

}  // namespace vole
