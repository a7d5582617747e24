// Threads: preemption, time slices, priority inheritance through a chain, and state kept across switches.
// RUN: %each_target { %run -target=$target %s | FileCheck %s --match-full-lines; }
#include <errno.h>
#include <stdio.h>

#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "kernel/signal.h"
#include "kernel/thread.h"

namespace {

using vole::block;
using vole::milliseconds;

vole::Thread<1024> threads[9];
vole::Channel<int, 4> results;
vole::Mutex first_mutex;
vole::Mutex second_mutex;
volatile bool stop = false;

void spin_for(vole::Duration span) {
  const vole::Duration end = vole::now() + span;
  while (vole::now() < end) {
  }
}

void beat(void* /*unused*/) {
  vole::Duration due = vole::now();
  int late = 0;
  for (int count = 0; count < 20; ++count) {
    due = due + milliseconds(1);
    block(vole::sleep_until(due));
    if (vole::now() - due > vole::microseconds(50)) ++late;
  }
  stop = true;
  block(results.send(late));
}

// Never waits, so the other of the two runs only by time slices.
void sum_floats(void* argument) {
  static volatile int progress[2];
  const int self = static_cast<int>(reinterpret_cast<intptr_t>(argument));
  const volatile float step = self == 0 ? 1.0F : 2.0F;
  float sum = 0;
  errno = 100 + self;
  int rounds = 0;
  for (int turns_seen = 0, other = 0; turns_seen < 3 && progress[1 - self] >= 0; ++rounds) {
    sum += step;
    progress[self] = rounds;
    if (progress[1 - self] != other) ++turns_seen;
    other = progress[1 - self];
  }
  progress[self] = -1;
  block(results.send(sum == step * static_cast<float>(rounds) && errno == 100 + self ? 1 : 0));
}

void hold_second_and_want_first(void* /*unused*/) {
  second_mutex.lock();
  first_mutex.lock();
  first_mutex.unlock();
  second_mutex.unlock();
}

void hog(void* /*unused*/) {
  block(vole::sleep(milliseconds(2)));
  spin_for(milliseconds(10));
  block(results.send(2));
}

void want_second(void* /*unused*/) {
  block(vole::sleep(milliseconds(1)));
  second_mutex.lock();
  second_mutex.unlock();
  block(results.send(3));
}

// Comes back 0.6 ms after each time that it lets others run, and so is running when a time slice ends.
void occupy_slice_ends(void* /*unused*/) {
  for (int count = 0; count < 20; ++count) {
    block(vole::sleep(vole::microseconds(600)));
    spin_for(vole::microseconds(600));
  }
  block(results.send(stop ? 1 : 0));
  stop = true;
}

vole::TaskPool<1, 128> pool;

vole::Task answer(decltype(pool)& /*pool*/) {
  co_await vole::sleep(milliseconds(1));
  co_await results.send(vole::this_executor().priority);
}

}  // namespace

int main() {
  // CHECK: late beats 0
  threads[0].start({.priority = 1}, beat);
  while (!stop) {
  }
  printf("late beats %d\n", block(results.receive()));

  // CHECK-NEXT: right sums 2
  threads[1].start({}, sum_floats, reinterpret_cast<void*>(0));
  threads[2].start({}, sum_floats, reinterpret_cast<void*>(1));
  printf("right sums %d\n", block(results.receive()) + block(results.receive()));

  // Priority 3 waits for 1, which waits for main; so main must run ahead of the hog at 2.
  // CHECK-NEXT: first to finish has priority 3
  first_mutex.lock();
  threads[3].start({.priority = 1}, hold_second_and_want_first);
  threads[4].start({.priority = 2}, hog);
  threads[5].start({.priority = 3}, want_second);
  spin_for(milliseconds(4));
  first_mutex.unlock();
  printf("first to finish has priority %d\n", block(results.receive()));
  block(results.receive());

  // CHECK-NEXT: equal had a turn 1
  stop = false;
  threads[7].start({.priority = 1}, occupy_slice_ends);
  threads[8].start({}, [](void* /*unused*/) { stop = true; });
  while (!stop) {
  }
  printf("equal had a turn %d\n", block(results.receive()));

  // CHECK-NEXT: task ran at priority 7
  threads[6].start({.priority = 7});
  if (!threads[6].spawn(answer(pool))) return 1;
  printf("task ran at priority %d\n", block(results.receive()));
}
