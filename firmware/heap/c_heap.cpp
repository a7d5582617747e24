// An allocator with segregated lists and boundary tags.
//
// Memory is a row of chunks, each of which starts with a word that holds its size. A free chunk repeats its
// size in its last word, and its successor has a flag that says so. Freeing therefore finds both neighbours
// at once and joins them, and no two free chunks adjoin.
//
// Free chunks are listed by size class, four to each power of two, and a bitmap says which lists are not
// empty. Allocation tries the first few chunks of the request's own class, and then takes from the next class
// that has any, all of whose chunks are large enough. Only if there is none does it try the rest of its own.
#include "heap/c_heap.h"

#include <stdint.h>

#include "kernel/lock.h"
#include "kernel/system.h"

namespace vole::c_heap {
namespace {

constexpr size_t usual_alignment = alignof(max_align_t);
constexpr size_t header_bytes = sizeof(size_t);

constexpr size_t is_free = 1;
constexpr size_t follows_free = 2;

struct Chunk {
  size_t header;  // its size, this word included, and the two flags
  // In a chunk that is in use, the program's memory starts here.
  Chunk* next;
  Chunk** link;  // what points to this one

  [[nodiscard, gnu::always_inline]] size_t size() const { return header & ~(is_free | follows_free); }
  [[gnu::always_inline]] void* memory() { return static_cast<void*>(&next); }
  [[gnu::always_inline]] Chunk* at(size_t offset) {
    return reinterpret_cast<Chunk*>(reinterpret_cast<uintptr_t>(this) + offset);
  }
  [[gnu::always_inline]] size_t& size_of_free_predecessor() { return reinterpret_cast<size_t*>(this)[-1]; }
};

constexpr size_t least_chunk = sizeof(Chunk) + sizeof(size_t);
constexpr uint32_t size_classes = 64;

struct State {
  uint32_t occupied[size_classes / 32] = {};  // a bit for each list
  size_t used_bytes = 0;
  size_t objects = 0;
  bool is_laid_out = false;
  Chunk* lists[size_classes] = {};
};

State state;

[[gnu::always_inline]] inline Chunk* chunk_of(void* memory) {
  return reinterpret_cast<Chunk*>(static_cast<char*>(memory) - header_bytes);
}

[[gnu::always_inline]] inline size_t chunk_size_for(size_t bytes) {
  const size_t size = __builtin_align_up(bytes + header_bytes, usual_alignment);
  return size < least_chunk ? least_chunk : size;
}

// The class is made of the place of the size's highest bit, and the two bits after that. Cortex-M0 has no
// instruction that finds it, so this is a binary search. The last class has no upper bound.
[[gnu::always_inline]] inline uint32_t class_of(size_t size) {
  constexpr uint32_t classes_per_power = 4;
  uint32_t top_bits = size / 8;
  uint32_t size_class = 0;
#pragma clang loop unroll(full)
  for (uint32_t shift = 8; shift != 0; shift /= 2) {
    if (top_bits >> shift < classes_per_power) continue;
    top_bits >>= shift;
    size_class += shift * classes_per_power;
  }
  size_class += top_bits;
  return size_class < size_classes ? size_class : size_classes - 1;
}

// Makes a free chunk whose predecessor is in use. The caller sees to its successor's flag.
void list(Chunk* chunk, size_t size) {
  const uint32_t size_class = class_of(size);
  Chunk*& first = state.lists[size_class];
  *chunk = {size | is_free, first, &first};
  chunk->at(size)->size_of_free_predecessor() = size;
  if (first != nullptr) first->link = &chunk->next;
  first = chunk;
  state.occupied[size_class / 32] |= 1U << size_class % 32;
}

// Returns the chunk's size.
size_t unlist(const Chunk* chunk) {
  *chunk->link = chunk->next;
  if (chunk->next != nullptr) {
    chunk->next->link = chunk->link;
  } else {
    const size_t size_class =
        (reinterpret_cast<uintptr_t>(chunk->link) - reinterpret_cast<uintptr_t>(state.lists)) /
        sizeof(Chunk*);
    if (size_class < size_classes) state.occupied[size_class / 32] &= ~(1U << size_class % 32);
  }
  return chunk->size();
}

size_t capacity() { return ((vole_heap_end - vole_heap_start) & ~(usual_alignment - 1)) - usual_alignment; }

// An empty chunk that is in use ends the row.
[[gnu::noinline]] void lay_out() {
  const Lock lock;
  if (state.is_laid_out) return;
  Chunk* first = chunk_of(vole_heap_start + usual_alignment);
  list(first, capacity());
  first->at(capacity())->header = follows_free;
  state.is_laid_out = true;
}

[[gnu::always_inline]] inline Chunk* find(size_t size, uint32_t size_class) {
  Chunk* chunk = state.lists[size_class];
  for (uint32_t patience = 3; chunk != nullptr && patience != 0; chunk = chunk->next, --patience) {
    if (chunk->header >= size) return chunk;
  }
  uint32_t word = size_class / 32;
  uint32_t higher = state.occupied[word] & ~uint32_t{1} << size_class % 32;
  if (higher == 0 && word == 0) higher = state.occupied[++word];
  if (higher != 0) return state.lists[word * 32 + __builtin_ctz(higher)];
  while (chunk != nullptr && chunk->header < size) chunk = chunk->next;
  return chunk;
}

void* allocate_chunk(size_t size) {
  if (!state.is_laid_out) lay_out();
  const uint32_t size_class = class_of(size);
  const LockIf lock(user_code_preempts());
  Chunk* chunk = find(size, size_class);
  if (chunk == nullptr) return nullptr;
  const size_t rest = unlist(chunk) - size;
  if (rest >= least_chunk) {
    list(chunk->at(size), rest);
  } else {
    size += rest;
    chunk->at(size)->header &= ~follows_free;
  }
  chunk->header = size;
  state.used_bytes += size;
  ++state.objects;
  return chunk->memory();
}

// Makes two chunks in use out of one, and returns the second.
Chunk* split(Chunk* chunk, size_t size) {
  const LockIf lock(user_code_preempts());
  Chunk* second = chunk->at(size);
  second->header = chunk->size() - size;
  chunk->header -= second->header;
  ++state.objects;
  return second;
}

// Takes more than is needed, and gives back what lies before and after the aligned part.
[[gnu::noinline]] void* allocate_aligned(size_t size, size_t alignment) {
  void* memory = allocate_chunk(size + alignment + least_chunk);
  if (memory == nullptr) return nullptr;
  Chunk* chunk = chunk_of(memory);
  if (!__builtin_is_aligned(memory, alignment)) {
    char* start = static_cast<char*>(memory);
    chunk = split(chunk, __builtin_align_up(start + least_chunk, alignment) - start);
    release(memory);
  }
  if (chunk->size() - size >= least_chunk) release(split(chunk, size)->memory());
  return chunk->memory();
}

}  // namespace

[[gnu::always_inline]] void* allocate(size_t bytes, size_t alignment) {
  const size_t size = chunk_size_for(bytes);
  return alignment <= usual_alignment ? allocate_chunk(size) : allocate_aligned(size, alignment);
}

void release(void* memory) {
  if (memory < vole_heap_start || memory >= vole_heap_end) return;
  Chunk* chunk = chunk_of(memory);
  const LockIf lock(user_code_preempts());
  const size_t header = chunk->header;
  if ((header & is_free) != 0) fatal("memory was freed twice");
  size_t size = chunk->size();
  state.used_bytes -= size;
  --state.objects;
  Chunk* successor = chunk->at(size);
  if ((successor->header & is_free) != 0) {
    size += unlist(successor);
  } else {
    successor->header |= follows_free;
  }
  if ((header & follows_free) != 0) {
    chunk->header = is_free;
    chunk = chunk->at(-chunk->size_of_free_predecessor());
    size += unlist(chunk);
  }
  list(chunk, size);
}

// The chunk takes in all of a free successor, and then gives back what it does not need.
bool resize(void* memory, size_t bytes) {
  Chunk* chunk = chunk_of(memory);
  const size_t size = chunk_size_for(bytes);
  const LockIf lock(user_code_preempts());
  const size_t had = chunk->size();
  Chunk* successor = chunk->at(had);
  const size_t room = had + ((successor->header & is_free) != 0 ? successor->size() : 0);
  if (size > room) return false;
  if (room != had) unlist(successor);
  const size_t kept = room - size >= least_chunk ? size : room;
  if (kept != room) {
    list(chunk->at(kept), room - kept);
    chunk->at(room)->header |= follows_free;
  } else {
    chunk->at(room)->header &= ~follows_free;
  }
  chunk->header += kept - had;
  state.used_bytes += kept - had;
  return true;
}

size_t usable_size(void* memory) { return chunk_of(memory)->size() - header_bytes; }

void read_statistics(HeapStatistics& statistics) {
  const LockIf lock(user_code_preempts());
  statistics.objects = state.objects;
  statistics.used_bytes = state.used_bytes;
  statistics.capacity = capacity();
}

}  // namespace vole::c_heap
