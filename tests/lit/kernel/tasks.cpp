// C++ tasks: pools, timers, signals, channels, mutexes, select, join and cancellation.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
#include <stdio.h>

#include "kernel/async.h"
#include "kernel/channel.h"
#include "kernel/combine.h"
#include "kernel/mutex.h"
#include "kernel/signal.h"
#include "kernel/task.h"

namespace {

using vole::milliseconds;
using Pool = vole::TaskPool<3, 256>;

Pool pool;
vole::TaskPool<1, 1024> main_pool;
vole::Signal signal;
vole::Channel<int, 2> channel;
vole::Mutex mutex;

int elapsed_ms(vole::Duration start) {
  return static_cast<int>((vole::now() - start).nanoseconds / 1'000'000);
}

vole::Task sleeper(Pool& /*pool*/, int delay) {
  co_await vole::sleep(milliseconds(delay));
  printf("slept %d\n", delay);
}

vole::Task producer(Pool& /*pool*/, int first, int count) {
  for (int value = first; value < first + count; ++value) co_await channel.send(value);
}

vole::Task holder(Pool& /*pool*/, char name) {
  const auto guard = co_await mutex.acquire();
  printf("%c in\n", name);
  co_await vole::sleep(milliseconds(2));
  printf("%c out\n", name);
}

struct Noisy {
  ~Noisy() { puts("local ended"); }
};

vole::Async<int> doubled(Pool& /*pool*/) {
  const Noisy noisy;
  co_return 2 * co_await channel.receive();
}

void start(vole::Task task) {
  if (!vole::spawn(std::move(task))) puts("pool is full");
}

vole::Task script(decltype(main_pool)& /*pool*/) {
  // CHECK:      pool is full
  // CHECK-NEXT: slept 10
  // CHECK-NEXT: slept 20
  // CHECK-NEXT: slept 30
  for (const int delay : {30, 10, 20, 5}) start(sleeper(pool, delay));
  co_await vole::sleep(milliseconds(40));

  // CHECK-NEXT: an hour is 3600000 ms
  vole::Duration began = vole::now();
  co_await vole::sleep(vole::seconds(3600));
  printf("an hour is %d ms\n", elapsed_ms(began));

  // CHECK-NEXT: ticks end at 50
  began = vole::now();
  vole::Ticker ticker(milliseconds(10));
  for (int tick = 0; tick < 5; ++tick) {
    co_await vole::sleep(milliseconds(3));
    co_await ticker.next();
  }
  printf("ticks end at %d\n", elapsed_ms(began));

  // CHECK-NEXT: sum 1090
  start(producer(pool, 0, 10));
  start(producer(pool, 100, 10));
  int sum = 0;
  for (int count = 0; count < 20; ++count) sum += co_await channel.receive();
  printf("sum %d\n", sum);

  // CHECK-NEXT: signal 0 1 0
  const bool before = co_await vole::with_timeout(signal.wait(), milliseconds(1));
  signal.wake();
  signal.wake();
  const bool first = co_await vole::with_timeout(signal.wait(), milliseconds(1));
  const bool second = co_await vole::with_timeout(signal.wait(), milliseconds(1));
  printf("signal %d %d %d\n", before, first, second);

  // A waiter that gives up leaves the mutex to the next.
  // CHECK-NEXT: a in
  // CHECK-NEXT: took 0
  // CHECK-NEXT: a out
  // CHECK-NEXT: b in
  // CHECK-NEXT: b out
  start(holder(pool, 'a'));
  start(holder(pool, 'b'));
  co_await vole::yield();
  printf("took %d\n", co_await vole::with_timeout(mutex.take(), milliseconds(1)));
  co_await mutex.take();
  mutex.unlock();

  // CHECK-NEXT: select chose 1 with 7
  start(producer(pool, 7, 1));
  const auto chosen = co_await vole::select(signal.wait(), channel.receive(), vole::sleep(vole::seconds(1)));
  printf("select chose %d with %d\n", static_cast<int>(chosen.index()), *std::get_if<1>(&chosen));

  // CHECK-NEXT: local ended
  // CHECK-NEXT: timed out 1
  printf("timed out %d\n", !co_await vole::with_timeout(doubled(pool), milliseconds(1)));

  // The cancelled receive took nothing.
  // CHECK-NEXT: local ended
  // CHECK-NEXT: joined 42 after 4
  began = vole::now();
  start(producer(pool, 21, 1));
  const auto both = co_await vole::join(doubled(pool), vole::sleep(milliseconds(4)));
  printf("joined %d after %d\n", std::get<0>(both), elapsed_ms(began));
  vole_exit(0);
}

}  // namespace

int main() {
  vole::block(vole::sleep(milliseconds(1)));
  start(script(main_pool));
  vole::run();
}
