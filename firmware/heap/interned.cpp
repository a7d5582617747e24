// The set behind Go's package unique: a hash table that does not keep its members alive. The collector takes
// dead members out itself, so they leave nothing behind, even if the program never uses the table again.
#include "heap/heap.h"
#include "heap/space.h"

namespace vole::heap {

// The start of each of package unique's entries. Its layout there hides `next` from the collector.
struct Interned {
  Interned* next;
  uint32_t hash;  // well mixed in its high bits
};

namespace {

// These change under an Exclusive.
Interned** buckets = nullptr;  // an object that is not scanned
uint32_t bucket_bits = 0;
size_t members = 0;

constexpr size_t most_members_per_bucket = 4;

size_t bucket_count() { return buckets != nullptr ? size_t{1} << bucket_bits : 0; }
Interned*& bucket_for(uint32_t hash) { return buckets[hash >> (32 - bucket_bits)]; }

void link(Interned& member) {
  Interned*& bucket = bucket_for(member.hash);
  member.next = bucket;
  bucket = &member;
}

void double_buckets() {
  const size_t old_count = bucket_count();
  void* larger = vole_alloc(sizeof(Interned*) << (bucket_bits + 1), layout_no_pointers);
  const Exclusive exclusive;
  Interned** old_buckets = buckets;
  buckets = static_cast<Interned**>(larger);
  ++bucket_bits;
  for (size_t index = 0; index != old_count; ++index) {
    while (Interned* member = old_buckets[index]) {
      old_buckets[index] = member->next;
      link(*member);
    }
  }
}

}  // namespace

void forget_dead_interned_values() {
  mark(reinterpret_cast<uintptr_t>(buckets));
  for (size_t index = 0; index != bucket_count(); ++index) {
    for (Interned** place = &buckets[index]; *place != nullptr;) {
      if ((tag_at(granule_of(*place)) & marked) != 0) {
        place = &(*place)->next;
      } else {
        *place = (*place)->next;
        --members;
      }
    }
  }
}

}  // namespace vole::heap

namespace heap = vole::heap;

// Package unique calls these under a mutex of its own.
extern "C" {

// The next member with this hash after `previous`, or the first if that is null.
heap::Interned* vole_find_interned(uint32_t hash, const heap::Interned* previous) {
  const heap::Exclusive exclusive;
  if (heap::buckets == nullptr) return nullptr;
  heap::Interned* member = previous != nullptr ? previous->next : heap::bucket_for(hash);
  while (member != nullptr && member->hash != hash) member = member->next;
  return member;
}

void vole_intern(heap::Interned* member) {
  vole_uses_interning = true;
  if (heap::members >= heap::most_members_per_bucket * heap::bucket_count()) heap::double_buckets();
  const heap::Exclusive exclusive;
  heap::link(*member);
  ++heap::members;
}
}
