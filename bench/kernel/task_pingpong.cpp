// Two tasks and two channels. With FOREVER defined it has no timing code, which is the image whose size
// counts.
#include "kernel/channel.h"
#include "kernel/task.h"
#include "measure.h"

namespace {

vole::TaskPool<2, 64> pool;
vole::Channel<uint32_t, 1> ping;
vole::Channel<uint32_t, 1> pong;

vole::Task serve(decltype(pool)& /*pool*/) {
  uint32_t value = 0;
#ifdef FOREVER
  for (;;) {
#else
  const vole::Duration start = vole::now();
  for (int round = 0; round < rounds; ++round) {
#endif
    co_await ping.send(value);
    value = co_await pong.receive();
  }
#ifndef FOREVER
  report("tasks, round trip", start);
  vole_exit(value == rounds ? 0 : 1);
#endif
}

vole::Task answer(decltype(pool)& /*pool*/) {
  for (;;) {
    const uint32_t value = co_await ping.receive();
    co_await pong.send(value + 1);
  }
}

}  // namespace

int main() {
  if (!vole::spawn(serve(pool)) || !vole::spawn(answer(pool))) vole_exit(1);
  vole::run();
}
