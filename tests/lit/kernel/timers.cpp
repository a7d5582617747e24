// Timers against a model, under seeded starts, moves and cancels; and several timed waiters for one event.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart -for=1s %s | FileCheck %s --match-full-lines || exit 1; done
#include <stdio.h>
#include <stdlib.h>

#include "kernel/signal.h"
#include "kernel/task.h"
#include "kernel/thread.h"
#include "kernel/timeout.h"

namespace {

struct Entry : vole::Job {
  vole::Timer timer;
  bool pending = false;
  vole::Duration deadline;
  int started = 0;
};

Entry entries[100];
const Entry* last_woken = nullptr;
int faults = 0;
int expected_wakes = 0;

unsigned random_below(unsigned limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

void check_wake(vole::Job& job) {
  auto& entry = static_cast<Entry&>(job);
  const bool in_order = last_woken == nullptr || last_woken->deadline < entry.deadline ||
                        (last_woken->deadline == entry.deadline && last_woken->started < entry.started);
  if (!entry.pending || entry.timer.pending() || vole::now() < entry.deadline || !in_order) ++faults;
  entry.pending = false;
  last_woken = &entry;
  --expected_wakes;
}

// There are few different deadlines, so that many are equal.
void shuffle_timers() {
  const vole::Duration base = vole::deadline_after(vole::milliseconds(50));
  last_woken = nullptr;
  for (int step = 0; step < 600; ++step) {
    Entry& entry = entries[random_below(100)];
    if (entry.pending) --expected_wakes;
    if (random_below(3) == 0) {
      if (entry.timer.cancel() != entry.pending) ++faults;
      entry.pending = false;
      continue;
    }
    entry.kind = vole::Runnable::Kind::job;
    entry.run = check_wake;
    entry.pending = true;
    entry.deadline = base + vole::microseconds(200) * random_below(12);
    entry.started = step;
    entry.timer.start(entry.deadline, &entry);
    ++expected_wakes;
  }
  while (vole::now() < base + vole::milliseconds(4)) {
    vole::block(vole::sleep(vole::microseconds(500)));
    vole::run_ready_tasks();
  }
}

vole::TaskPool<4, 160> pool;
vole::Thread<1024> urgent;
vole::Signal event;
vole::WakerSlot slot;
volatile bool flag = false;
volatile int signals_taken = 0;
volatile int flags_seen = 0;

vole::Task take_signals(decltype(pool)& /*pool*/) {
  for (;;) {
    if (co_await vole::with_timeout(event.wait(), vole::milliseconds(1))) signals_taken = signals_taken + 1;
  }
}

vole::Task see_flag(decltype(pool)& /*pool*/) {
  co_await vole::Until(slot, [] { return flag; });
  flags_seen = flags_seen + 1;
}

}  // namespace

// CHECK: faults 0, wakes missing 0
// CHECK-NEXT: signals 3, flags 2
// CHECK-NEXT: an abandoned wait passes its wake on 1
int main() {
  for (int round = 0; round < 3; ++round) shuffle_timers();
  printf("faults %d, wakes missing %d\n", faults, expected_wakes);

  // If these woke each other, main would never run again.
  urgent.start({.priority = 2});
  for (int twice = 0; twice < 2; ++twice) {
    if (!urgent.spawn(take_signals(pool)) || !urgent.spawn(see_flag(pool))) return 1;
  }
  vole::block(vole::sleep(vole::microseconds(3500)));
  {
    const vole::Lock lock;
    event.wake();
    event.wake();
  }
  event.wake();
  flag = true;
  slot.wake();
  printf("signals %d, flags %d\n", signals_taken, flags_seen);

  vole::Signal own;
  vole::Signal::Wait abandoned = own.wait();
  abandoned.poll(vole::Waker(vole::begin_blocking()));
  own.wake();
  abandoned.cancel();
  printf("an abandoned wait passes its wake on %d\n",
         vole::block(vole::with_timeout(own.wait(), vole::milliseconds(1))));
  exit(0);
}
