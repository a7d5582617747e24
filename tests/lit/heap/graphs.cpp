// Seeded graphs of every kind of object, held by pointers to any of their bytes. After each collection exactly
// the objects that a plain search can reach are left, unchanged. The second half of the rounds has a survivor at
// the heap's very end, so that the mark stack overflows.
// RUN: for target in cortex-m-qemu pico bl602; do \
// RUN:   %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines || exit 1; done
// CHECK: wrong 0, some kept and some freed 1
#include <stdio.h>

#include "heap/heap.h"

namespace {

constexpr int most_nodes = 400;
constexpr uintptr_t none = 0;

// The model. C's globals are not roots.
struct Node {
  uintptr_t* words;
  uint8_t word_count;
  uint8_t period;
  uint8_t pattern;
  bool reached;

  [[nodiscard]] bool is_pointer(int word) const { return (pattern >> word % period & 1) != 0; }
};

Node nodes[most_nodes];
int node_count = 0;
int wrong = 0;

struct {
  void* volatile building[most_nodes];
  void* volatile entries[4];
  void* volatile filler;
} roots;

uint32_t random_below(uint32_t limit) {
  static uint32_t state = 7;
  state = state * 1664525 + 1013904223;
  return (state >> 16) * limit >> 16;
}

uint32_t live_objects() {
  vole_collect();
  vole::HeapStatistics statistics{};
  vole_heap_statistics(&statistics);
  return statistics.objects;
}

char* somewhere_in(const Node& node) {
  return reinterpret_cast<char*>(node.words) + random_below(node.word_count * sizeof(uintptr_t));
}

// Words that are not pointers hold addresses too, which must keep nothing.
[[gnu::noinline]] void grow_graph(uint32_t percent_linked) {
  for (; node_count != most_nodes; ++node_count) {
    Node& node = nodes[node_count];
    node.period = 1 + random_below(3);
    node.pattern = random_below(1U << node.period);
    node.word_count = node.period * (1 + random_below(random_below(16) == 0 ? 60 : 2));
    const uintptr_t layout = node.pattern == 0 ? none : vole::short_layout(node.period, node.pattern);
    node.words = static_cast<uintptr_t*>(vole_alloc(node.word_count * sizeof(uintptr_t), layout));
    for (int word = 0; word != node.word_count; ++word) wrong += node.words[word] != 0;
    roots.building[node_count] = node.words;
  }
  for (Node& node : nodes) {
    for (int word = 0; word != node.word_count; ++word) {
      const bool is_linked = random_below(100) < percent_linked;
      node.words[word] =
          is_linked ? reinterpret_cast<uintptr_t>(somewhere_in(nodes[random_below(most_nodes)])) : none;
    }
  }
  for (void* volatile& entry : roots.entries) entry = somewhere_in(nodes[random_below(most_nodes)]);
  for (void* volatile& entry : roots.building) entry = nullptr;
}

// Moves the node that holds the address to the end of those that have been reached.
void reach(uintptr_t address) {
  for (int index = node_count; address != none && index != most_nodes; ++index) {
    const Node node = nodes[index];
    if (address - reinterpret_cast<uintptr_t>(node.words) >= node.word_count * sizeof(uintptr_t)) continue;
    nodes[index] = nodes[node_count];
    nodes[node_count++] = node;
    return;
  }
}

[[gnu::noinline]] void keep_reachable_nodes() {
  node_count = 0;
  for (void* entry : roots.entries) reach(reinterpret_cast<uintptr_t>(entry));
  for (int index = 0; index != node_count; ++index) {
    for (int word = 0; word != nodes[index].word_count; ++word) {
      if (nodes[index].is_pointer(word)) reach(nodes[index].words[word]);
    }
  }
}

[[gnu::noinline]] uint32_t checksum() {
  uint32_t sum = 0;
  for (int index = 0; index != node_count; ++index) {
    for (int word = 0; word != nodes[index].word_count; ++word) sum = sum * 31 + nodes[index].words[word];
  }
  return sum;
}

// Returns how many objects that adds for good.
[[gnu::noinline]] uint32_t occupy_end_of_heap() {
  node_count = 0;
  for (void* volatile& entry : roots.entries) entry = nullptr;
  vole_collect();
  roots.building[0] = vole_alloc(vole_free_bytes() - 128, vole::layout_no_pointers);
  roots.filler = vole_alloc(128, vole::layout_no_pointers);
  roots.building[0] = nullptr;
  return 1;
}

// The frames of the functions above leave addresses behind.
[[gnu::noinline]] void wipe_stack() {
  volatile uintptr_t words[96];
  for (volatile uintptr_t& word : words) word = 0;
}

}  // namespace

extern "C" const vole::Root vole_go_roots[] = {{&roots, sizeof roots, vole::layout_all_pointers}};
extern "C" const size_t vole_go_root_count = 1;

int main() {
  constexpr int rounds = 12;
  uint32_t others = 0;
  int kept = 0;
  for (int round = 0; round != rounds; ++round) {
    if (round == rounds / 2) others = occupy_end_of_heap();
    wipe_stack();
    vole_collect();
    grow_graph(50 + round % 6 * 10);
    keep_reachable_nodes();
    const uint32_t before = checksum();
    wipe_stack();
    wrong += live_objects() != node_count + others;
    wrong += checksum() != before;
    kept += node_count;
  }
  printf("wrong %d, some kept and some freed %d\n", wrong,
         kept > most_nodes && kept < (rounds - 1) * most_nodes);
}
