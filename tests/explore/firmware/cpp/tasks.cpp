// Operations as coroutines await them. The kernel takes short cuts in a program that has no coroutines, so
// one build leaves these out.
// lint: -fno-access-control
#include "kernel/async.h"
#include "kernel/task.h"
#include "kernel/timeout.h"
#include "watched.h"

#ifndef EXPLORE_NO_TASKS

namespace vole::explore {
namespace {

using Pool = TaskPool<3, 320>;
Pool pool;
volatile int running_tasks = 0;

void start(Task task) {
  running_tasks = running_tasks + 1;
  expect(spawn(std::move(task)), "the pool of tasks is full");
}

void end_task() { running_tasks = running_tasks - 1; }

// Runs this thread's tasks until all have ended.
void run_tasks() {
  for (run_ready_tasks(); running_tasks != 0; run_ready_tasks()) {
    const Lock lock;
    while (this_executor().ready_tasks.empty()) idle();
  }
}

Task add_up(Pool& /*pool*/, Numbers& channel, uint32_t& sum) {
  const uint32_t value = co_await channel.receive();
  co_await yield();
  sum += value;
  end_task();
}

const Scenario tasks_receive("cpp/tasks-receive", 1, [] {
  Numbers channel;
  uint32_t sum = 0;
  start(add_up(pool, channel, sum));
  start(add_up(pool, channel, sum));
  race([] { run_tasks(); }, {anywhere([&] { send(channel, 1); }), anywhere([&] { send(channel, 10); })});
  expect(sum == 11 && drain(channel) == 0, "a value was lost, or came twice");
});

Async<uint32_t> receive_under(Pool& /*pool*/, Mutex& mutex, Numbers& channel) {
  const Mutex::Guard guard = co_await mutex.acquire();
  co_return co_await channel.receive();
}

// A late wake for the first wait must not end the second.
Task receive_in_time(Pool& /*pool*/, Mutex& mutex, Numbers& channel, uint32_t& got) {
  got = (co_await with_timeout(receive_under(pool, mutex, channel), beat)).value_or(0);
  const Duration start = now();
  co_await sleep(beat);
  expect(now() - start >= beat, "a sleep ended early");
  end_task();
}

const Scenario async_abandoned("cpp/coroutine-abandoned", 1, [] {
  Guarded guarded;
  Numbers channel;
  uint32_t got = 0;
  start(receive_in_time(pool, guarded.mutex, channel, got));
  race_timed([] { run_tasks(); }, {anywhere([&] { send(channel, 1); })});
  expect(got + drain(channel) == 1, "a value was lost, or came twice");
  guarded.expect_count(0);
});

}  // namespace
}  // namespace vole::explore

#endif
