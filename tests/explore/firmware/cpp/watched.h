// The objects that the scenarios of operations and of tasks wait for.
#pragma once

#include "../harness.h"
#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "kernel/signal.h"

namespace vole::explore {

// These have their lists of waiters checked throughout the race.
struct Numbers : Channel<uint32_t, 1> {
  Numbers() { watch(waiters_[0]), watch(waiters_[1]); }
};

struct WatchedSignal : Signal {
  WatchedSignal() { watch(polling_); }
};

inline void send(Numbers& channel, uint32_t value) {
  if (!in_interrupt()) return block(channel.send(value));
  if (!channel.try_send(value)) retry();
}

inline void receive(Numbers& channel, uint32_t& value) {
  const std::optional<uint32_t> got = in_interrupt() ? channel.try_receive() : block(channel.receive());
  if (got) value = *got;
  if (!got) retry();
}

// Empties the channel, and requires that nobody is left waiting for it. Returns the sum of what it held.
inline uint32_t drain(Numbers& channel) {
  const uint32_t sum = channel.try_receive().value_or(0);
  expect(channel.size() == 0 && channel.try_send(9) && channel.try_receive() == 9U,
         "a channel has a waiter left");
  return sum;
}

// Counts in a way that loses an update unless its callers exclude each other.
struct Guarded {
  Mutex mutex;
  volatile uint32_t count = 0;

  Guarded() { watch(mutex.waiters_); }

  void add_and_unlock() {
    count = count + 1;
    mutex.unlock();
  }
  void add() {
    mutex.lock();
    add_and_unlock();
  }
  void expect_count(uint32_t wanted) {
    expect(count == wanted, "a mutex did not exclude");
    expect(mutex.try_lock(), "a mutex stayed locked");
    mutex.unlock();
    expect(!mutex.locked(), "a mutex has a waiter left");
  }
};

}  // namespace vole::explore
