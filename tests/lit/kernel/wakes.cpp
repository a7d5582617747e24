// An interrupt comes at every instruction of the way into each kind of wait, and no wake is lost.
// The emulated timer counts once in ten instructions, and padding fills the steps in between.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s
// CHECK: 2000 waits ended; the interrupt came before some and after others
#include <stdio.h>

#include "kernel/channel.h"
#include "kernel/signal.h"
#include "kernel/task.h"

namespace {

using vole::register_at;

constexpr uintptr_t timer = 0x40031000;
constexpr int timer_interrupt = 21;

vole::TaskPool<1, 128> pool;
vole::Signal signal;
vole::Channel<int, 1> channel;
vole::WakerSlot slot;
volatile bool flag = false;
volatile int kind = 0;
int early = 0;
int late = 0;

void on_timer() {
  register_at(timer + 0x24) = 1;
  if (kind == 2) {
    channel.try_send(0);
  } else if (kind == 3) {
    ++(slot.occupied() ? late : early);
    flag = true;
    slot.wake();
  } else {
    signal.wake();
  }
}

// Enters a row of ten no-ops part of the way along.
[[gnu::noinline]] void arm_timer(int instructions) {
  register_at(timer + 0x28) = 1 + instructions / 10;
  register_at(timer + 0x0C) = 1;
  asm volatile("add pc, %0\n .rept 11\n nop\n .endr" ::"r"(2 * (instructions % 10)) : "memory");
}

vole::Task wait_in_every_way(decltype(pool)& /*pool*/) {
  int ended = 0;
  for (int delay = 0; delay < 500; ++delay) {
    for (int way = 0; way < 4; ++way, ++ended) {
      kind = way;
      flag = false;
      arm_timer(delay);
      if (way == 0) co_await signal.wait();
      if (way == 1) vole::block(signal.wait());
      if (way == 2) co_await channel.receive();
      if (way == 3) co_await vole::Until(slot, [] { return flag; });
    }
  }
  printf("%d waits ended; %s\n", ended,
         early > 0 && late > 0 ? "the interrupt came before some and after others" : "");
  vole_exit(0);
}

}  // namespace

int main() {
  register_at(timer + 0x04) = 1;  // one shot
  register_at(timer + 0x18) = 1;
  vole_claim_interrupt(timer_interrupt, on_timer);
  vole::enable_interrupt(timer_interrupt);
  if (!vole::spawn(wait_in_every_way(pool))) return 1;
  vole::run();
}
