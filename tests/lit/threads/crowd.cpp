// Many threads sleep, yield and contend for mutexes at random. No thread runs ahead of a more urgent one, the
// mutexes exclude, and neither their number nor printing makes the kernel mask interrupts for long.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart -stats %s 2> %t | FileCheck %s && %masked_briefly %t || exit 1; done
// CHECK: counted 1200, overtaken 0
#include <stdio.h>

#include <atomic>

#include "kernel/mutex.h"
#include "kernel/thread.h"

namespace {

constexpr int per_core = 15;
constexpr int threads = 2 * per_core;
constexpr int rounds = 40;

vole::Thread<256> near_threads[per_core];
vole::Thread<256, VOLE_CORES - 1> far_threads[per_core];
vole::Mutex mutexes[3];
volatile int counts[3];
volatile bool busy[threads];
std::atomic<int> overtaken;
std::atomic<int> finished;

uint8_t priority_of(int thread) { return 1 + thread % 5; }
bool share_core(int one, int other) { return VOLE_CORES == 1 || one / per_core == other / per_core; }

// A busy thread can run, so no less urgent one on its core may, unless it holds a mutex.
void work_alone(int self) {
  busy[self] = true;
  for (int other = 0; other < threads; ++other) {
    if (busy[other] && share_core(self, other) && priority_of(other) > priority_of(self)) ++overtaken;
  }
  busy[self] = false;
}

void work(void* argument) {
  const int self = static_cast<int>(reinterpret_cast<intptr_t>(argument));
  uint32_t random = self;
  const auto below = [&](uint32_t limit) {
    random = random * 1664525 + 1013904223;
    return (random >> 16) * limit >> 16;
  };
  for (int round = 0; round < rounds; ++round) {
    vole::block(vole::sleep(vole::microseconds(below(3000))));
    work_alone(self);
    const uint32_t first = below(3);
    for (uint32_t index = first; index < 3; ++index) mutexes[index].lock();
    const int seen = counts[first];
    if (below(4) == 0) vole::yield_thread();
    if (below(8) == 0) vole::block(vole::sleep(vole::microseconds(50)));
    counts[first] = seen + 1;
    for (uint32_t index = first; index < 3; ++index) mutexes[index].unlock();
    work_alone(self);
  }
  ++finished;
}

}  // namespace

int main() {
  vole::set_time_slice(vole::microseconds(200));
  for (intptr_t index = 0; index < per_core; ++index) {
    near_threads[index].start({.priority = priority_of(index)}, work, reinterpret_cast<void*>(index));
    far_threads[index].start({.priority = priority_of(per_core + index)}, work,
                             reinterpret_cast<void*>(per_core + index));
  }
  while (finished != threads)
    puts("more text than the console can take at once, so that its writer must wait");
  printf("counted %d, overtaken %d\n", counts[0] + counts[1] + counts[2], overtaken.load());
}
