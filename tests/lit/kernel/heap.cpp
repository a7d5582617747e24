// The collector keeps what layouts and stacks point to, frees the rest, and does not fragment.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
#include "heap/heap.h"

#include <stdio.h>

#include "platform.h"

namespace {

// Word 0 and word 2 are pointers.
struct Node {
  Node* next;
  uintptr_t check;
  char* payload;
};
constexpr uintptr_t node_layout = 1 | 3 << 1 | 0b101 << 6;

#ifdef VOLE_TAG_LM3S6965
constexpr int allocations = 1'000'000;
#else
constexpr int allocations = 0;  // The other boards have too much memory to fill.
#endif

constexpr size_t slot_count = 1024;
void* volatile slots[slot_count];

uint32_t random_below(uint32_t limit) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state % limit;
}

uint32_t live_objects() {
  vole_collect();
  vole::HeapStatistics statistics{};
  vole_heap_statistics(&statistics);
  return statistics.objects;
}

void clear_slots() {
  for (void* volatile& slot : slots) slot = nullptr;
}

// A list far longer than any mark stack, with a branch at each node, held only by interior pointers.
[[gnu::noinline]] void build_list(int length) {
  Node* head = nullptr;
  for (int index = 0; index < length; ++index) {
    vole_alloc(1 + random_below(200), vole::layout_no_pointers);
    char* payload = static_cast<char*>(vole_alloc(12, vole::layout_all_pointers)) + 9;
    *payload = static_cast<char>(index);
    auto* node = static_cast<Node*>(vole_alloc(sizeof(Node), node_layout));
    *node = {head, static_cast<uintptr_t>(index), payload};
    head = node;
  }
  slots[0] = &head->check;
}

[[gnu::noinline]] int intact_nodes() {
  int count = 0;
  for (auto* node = reinterpret_cast<Node*>(static_cast<char*>(slots[0]) - 4); node != nullptr;
       node = node->next) {
    if (*node->payload == static_cast<char>(node->check)) ++count;
  }
  return count;
}

// Addresses in words that are not pointers, and a word that is marked as one but holds any value.
[[gnu::noinline]] void hide_addresses() {
  for (size_t index = 0; index < 50; ++index) {
    auto* node = static_cast<Node*>(vole_alloc(sizeof(Node), node_layout));
    slots[index] = node;
    node->check = reinterpret_cast<uintptr_t>(vole_alloc(8, vole::layout_no_pointers));
    node->payload = reinterpret_cast<char*>(index * 0x05555555);
  }
}

// Keeps half the heap live, in objects of sizes up to 1 KiB, and replaces them at random.
void churn(int allocations, bool mostly_small) {
  static uint16_t sizes[slot_count];
  const size_t budget = (vole_heap_end - vole_heap_start) / 2;
  size_t live = 0;
  uint32_t count = 0;
  for (; allocations > 0; --allocations) {
    const uint16_t size = 1 + random_below(mostly_small ? 16 << random_below(7) : 1024);
    while (live + size > budget || count == slot_count) {
      const uint32_t victim = random_below(count--);
      live -= sizes[victim];
      sizes[victim] = sizes[count];
      slots[victim] = slots[count];
      slots[count] = nullptr;
    }
    slots[count] = vole_alloc(size, vole::layout_no_pointers);
    sizes[count++] = size;
    live += size;
  }
  clear_slots();
}

}  // namespace

extern "C" const vole::Root vole_go_roots[] = {
    {const_cast<void**>(slots), sizeof slots, vole::layout_all_pointers}};
extern "C" const size_t vole_go_root_count = 1;

int main() {
  // CHECK: intact 1000
  build_list(1000);
  live_objects();
  printf("intact %d\n", intact_nodes());

  // A stale word on the stack may keep one or two more.
  // CHECK-NEXT: live {{5[0-2]}}
  clear_slots();
  hide_addresses();
  printf("live %d\n", static_cast<int>(live_objects()));

  // CHECK-NEXT: malloc aligned 1, kept 77, huge 1
  auto* memory = static_cast<char*>(vole_malloc(100, 64));
  memory[99] = 77;
  const volatile uintptr_t hidden = ~reinterpret_cast<uintptr_t>(memory);
  churn(allocations / 2, false);
  churn(allocations / 2, true);
  memory = reinterpret_cast<char*>(~hidden);
  printf("malloc aligned %d, kept %d, huge %d\n", ~hidden % 64 == 0 && vole_malloc_size(memory) >= 100,
         memory[99], vole_malloc(1 << 29, 8) == nullptr);
  vole_free(memory);
}
