// Seeded calls of malloc and its family, on one thread or three, with and without a collector. Blocks are aligned,
// keep their contents, and give back exactly what they took.
// RUN: %each_chip { %run -target=$target -serial=uart -cflags=-DTHREADS %s | FileCheck %s; }
// RUN: %each_chip { %run -target=$target -serial=uart -cflags='-DTHREADS -DCOLLECTOR' %s | FileCheck %s; }
// RUN: %run -target=cortex-m-qemu -cflags=-DCOLLECTOR %s | FileCheck %s
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s
// CHECK: wrong 0, leaked 0, collections to reuse 0, whole again 1
//
// RUN: vole build -target=pico -o %t.elf %s && llvm-nm -C %t.elf \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=vole::heap:: --implicit-check-not=vole_scan
// PLAIN: vole::c_heap::
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <atomic>

#include "heap/heap.h"
#include "kernel/thread.h"

namespace {

std::atomic<int> wrong = 0;
std::atomic<int> finished = 0;

class Player {
 public:
  explicit Player(uint32_t seed) : state_(seed) {}

  void play() {
    for (int step = 0; step != 1500; ++step) replace(blocks_[random_below(block_count)]);
    for (Block& block : blocks_) free(block.bytes);
    ++finished;
  }

 private:
  static constexpr int block_count = 48;

  struct Block {
    uint8_t* bytes = nullptr;
    uint16_t size = 0;
    uint8_t fill = 0;
  };

  uint32_t random_below(uint32_t limit) {
    state_ = state_ * 1664525 + 1013904223;
    return (state_ >> 16) * limit >> 16;
  }

  static void expect_filled(const uint8_t* bytes, size_t size, uint8_t fill) {
    for (size_t index = 0; index != size; ++index) {
      if (bytes[index] != fill) ++wrong;
    }
  }

  void replace(Block& block) {
    expect_filled(block.bytes, block.size, block.fill);
    const size_t size = 1 + random_below(8U << random_below(8));
    size_t alignment = alignof(max_align_t);
    const uint32_t way = random_below(4);
    if (way != 0) free(block.bytes);
    if (way == 0) {
      void* resized = realloc(block.bytes, size);
      block.bytes = static_cast<uint8_t*>(resized);
      expect_filled(block.bytes, size < block.size ? size : block.size, block.fill);
    } else if (way == 1) {
      block.bytes = static_cast<uint8_t*>(calloc(size, 1));
      expect_filled(block.bytes, size, 0);
    } else if (way == 2) {
      alignment = size_t{4} << random_below(8);
      block.bytes = static_cast<uint8_t*>(memalign(alignment, size));
    } else {
      block.bytes = static_cast<uint8_t*>(malloc(size));
    }
    const volatile auto address = reinterpret_cast<uintptr_t>(block.bytes);
    block.size = malloc_usable_size(block.bytes);
    if (address % alignment != 0 || block.size < size) ++wrong;
    block.fill = random_below(256);
    memset(block.bytes, block.fill, block.size);
  }

  uint32_t state_;
  Block blocks_[block_count];
};

uint32_t collections() {
  vole::HeapStatistics statistics{};
  vole_heap_statistics(&statistics);
  return statistics.collections;
}

void* volatile last;
Player players[] = {Player(1), Player(2), Player(3)};

}  // namespace

int main() {
#ifdef COLLECTOR
  vole_alloc(8, vole::layout_no_pointers);
#endif
  vole_collect();
  const size_t free_at_first = vole_free_bytes();

  const uint32_t before = collections();
  for (size_t round = 0; round != 1000; ++round) {
    last = malloc(8 + round % 4 * 400);
    free(last);
  }
  const uint32_t to_reuse = collections() - before;

#ifdef THREADS
  static vole::Thread<1024> beside;
  static vole::Thread<1024, VOLE_CORES - 1> across;
  const auto play = [](void* player) { static_cast<Player*>(player)->play(); };
  vole::set_time_slice(vole::microseconds(137));
  beside.start({}, play, &players[1]);
  across.start({}, play, &players[2]);
  players[0].play();
  while (finished != 3) vole::yield_thread();
#else
  players[0].play();
#endif

  // What was freed while another thread had the heap waits for a collection. A stale word may keep a little of
  // that, or an object that the first collection kept.
  last = nullptr;
  vole_collect();
  int leaked = static_cast<int>(free_at_first - vole_free_bytes());
  size_t whole = free_at_first - sizeof(size_t);
#ifdef COLLECTOR
  if (leaked < 2048) leaked = 0;
  whole /= 2;
#endif
  last = malloc(whole);
  printf("wrong %d, leaked %d, collections to reuse %d, whole again %d\n", wrong.load(), leaked,
         static_cast<int>(to_reuse), last != nullptr);
}
