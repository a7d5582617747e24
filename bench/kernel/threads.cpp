// The same workloads between threads, and a mutex that nobody else wants.
#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "kernel/signal.h"
#include "kernel/thread.h"
#include "measure.h"

namespace {

vole::Thread<1024> waiter;
vole::Thread<256> partner;
vole::Signal interrupted;
vole::Channel<uint32_t, 1> ping;
vole::Channel<uint32_t, 1> pong;
vole::Mutex mutex;
volatile bool waiting = true;

void wait_for_interrupts(void* /*unused*/) {
  const vole::Duration start = vole::now();
  for (int round = 0; round < rounds; ++round) {
    vole::block(interrupted.wait());
    mark_woken();
  }
  report("interrupt to thread, whole cycle", start);
  waiting = false;
}

void answer(void* /*unused*/) {
  for (;;) vole::block(pong.send(vole::block(ping.receive()) + 1));
}

}  // namespace

int main() {
  vole::set_time_slice({0});
  vole_claim_interrupt(0, [] { interrupted.wake(); });
  vole::enable_interrupt(0);
  waiter.start({.priority = 1}, wait_for_interrupts);
  while (waiting) pend_interrupt_0();

  partner.start({}, answer);
  uint32_t value = 0;
  vole::Duration start = vole::now();
  for (int round = 0; round < rounds; ++round) {
    vole::block(ping.send(value));
    value = vole::block(pong.receive());
  }
  report("threads, round trip", start);

  start = vole::now();
  for (int round = 0; round < rounds; ++round) {
    mutex.lock();
    mutex.unlock();
  }
  report("lock and unlock", start);
  return value == rounds ? 0 : 1;
}
