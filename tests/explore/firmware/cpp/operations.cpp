// The kernel's operations in C++, as a thread blocks for them and as they are abandoned.
// lint: -fno-access-control
#include <atomic>

#include "kernel/combine.h"
#include "watched.h"

namespace vole::explore {
namespace {

// A timed wait polls its operation, and a plain one commits to it. The variant chooses.
template <Operation Op>
void block_either_way(Op operation) {
  if (variant == 0) return block(std::move(operation));
  expect(block(with_timeout(std::move(operation), seconds(5))), "a wait timed out");
}

const Scenario channel_receive("cpp/channel-receive", 2, [] {
  Numbers channel;
  uint32_t sum = 0;
  race(
      [&] {
        for (int round = 0; round < 2; ++round)
          sum += variant == 0 ? block(channel.receive())
                              : block(with_timeout(channel.receive(), seconds(5))).value_or(0);
      },
      {anywhere([&] { send(channel, 1); }), anywhere([&] { send(channel, 10); })});
  expect(sum == 11 && drain(channel) == 0, "a value was lost, or came twice");
});

const Scenario channel_send("cpp/channel-send", 2, [] {
  Numbers channel;
  uint32_t got[2] = {};
  race(
      [&] {
        for (const uint32_t value : {1, 10, 100}) block_either_way(channel.send(value));
      },
      {anywhere([&] { receive(channel, got[0]); }), anywhere([&] { receive(channel, got[1]); })});
  expect(got[0] + got[1] == 11 && drain(channel) == 100, "a value was lost, or came twice");
});

const Scenario receive_abandoned("cpp/receive-abandoned", 1, [] {
  Numbers channel;
  uint32_t got = 0;
  race_timed([&] { got = block(with_timeout(channel.receive(), beat)).value_or(0); },
             {anywhere([&] { send(channel, 1); })});
  expect(got + drain(channel) == 1, "a value was lost, or came twice");
});

// The body gives up at once. A value that came for it meanwhile has to go to the one behind it.
const Scenario turn_passed_on("cpp/abandoned-turn-passes-on", 1, [] {
  Numbers channel;
  uint32_t got = 0;
  race(
      [&] {
        if (block(select(sleep({}), channel.receive())).index() == 1) block(channel.send(1));
      },
      {threaded([&] { got = block(channel.receive()); }), anywhere([&] { send(channel, 1); })});
  expect(got == 1 && drain(channel) == 0, "a value was lost, or came twice");
});

const Scenario send_abandoned("cpp/send-abandoned", 1, [] {
  Numbers channel;
  uint32_t got = 0;
  bool sent = false;
  channel.try_send(1);
  race_timed([&] { sent = block(with_timeout(channel.send(10), beat)); },
             {anywhere([&] { receive(channel, got); })});
  expect(got == 1 && drain(channel) == (sent ? 10 : 0), "an abandoned send must send nothing");
});

const Scenario select_channels("cpp/select", 1, [] {
  Numbers a;
  Numbers b;
  uint32_t got = 0;
  race(
      [&] {
        got = std::visit([](uint32_t value) { return value; }, block(select(a.receive(), b.receive())));
      },
      {anywhere([&] { send(a, 1); }), anywhere([&] { send(b, 10); })});
  expect(got != 0 && got + drain(a) + drain(b) == 11, "a value was lost, or came twice");
});

const Scenario join_waits("cpp/join", 1, [] {
  Numbers channel;
  WatchedSignal signal;
  race_timed(
      [&] {
        expect(std::get<0>(block(join(channel.receive(), signal.wait(), sleep(beat)))) == 1,
               "join lost a value");
      },
      {anywhere([&] { send(channel, 1); }), anywhere([&] { signal.wake(); })});
  expect(drain(channel) == 0, "a value came twice");
});

const Scenario signal_wake("cpp/signal-wake", 2, [] {
  WatchedSignal signal;
  std::atomic<int> wakes = 0;
  const auto wake = [&] {
    ++wakes;
    signal.wake();
  };
  race(
      [&] {
        do block_either_way(signal.wait());
        while (wakes < 2);
      },
      {anywhere(wake), anywhere(wake)});
});

const Scenario signal_abandoned("cpp/signal-abandoned", 1, [] {
  WatchedSignal signal;
  bool woken = false;
  race_timed([&] { woken = block(with_timeout(signal.wait(), beat)); }, {anywhere([&] { signal.wake(); })});
  expect(woken != block(with_timeout(signal.wait(), microseconds(50))), "a wake was lost, or came twice");
});

const Scenario signal_timed_waiters("cpp/signal-two-timed-waiters", 1, [] {
  WatchedSignal signal;
  std::atomic<int> woken = 0;
  const auto wait = [&] { woken += block(with_timeout(signal.wait(), beat)) ? 1 : 0; };
  race_timed(wait, {threaded(wait), anywhere([&] { signal.wake(); })});
  wait();
  expect(woken == 1, "a wake was lost, or came twice");
});

const Scenario waker_slot("cpp/waker-slot", 1, [] {
  WakerSlot slot;
  std::atomic<int> count = 0;
  const auto add = [&] {
    ++count;
    slot.wake();
  };
  race([&] { block(Until(slot, [&] { return count == 2; })); }, {anywhere(add), anywhere(add)});
  expect(!slot.occupied(), "a slot has a waker left");
});

const Scenario mutex_lock("cpp/mutex", 1, [] {
  Guarded guarded;
  const auto add = [&] { guarded.add(); };
  race([&] { add(), add(); }, {threaded(add), threaded(add)});
  guarded.expect_count(4);
});

const Scenario mutex_abandoned("cpp/mutex-abandoned", 1, [] {
  Guarded guarded;
  bool entered = false;
  guarded.mutex.lock();
  race_timed(
      [&] {
        block(sleep(beat));
        guarded.add_and_unlock();
      },
      {threaded([&] {
         entered = block(with_timeout(guarded.mutex.take(), half_beat));
         if (entered) guarded.add_and_unlock();
       }),
       threaded([&] { guarded.add(); })});
  guarded.expect_count(entered ? 3 : 2);
});

const Scenario chain("cpp/chain-of-mutexes", 1, [] {
  Guarded outer;
  Guarded inner;
  race([&] { inner.add(); }, {threaded([&] {
                                outer.mutex.lock();
                                inner.add();
                                outer.add_and_unlock();
                              }),
                              threaded([&] { outer.add(); })});
  outer.expect_count(2);
  inner.expect_count(2);
});

// The first intrusion hogs the core for as long as the second waits, which it does for main's mutex.
const Scenario inheritance("cpp/priority-inheritance", 1, [] {
  Guarded guarded;
  std::atomic<bool> urgent_waits = false;
  const auto hog = [&] {
    while (urgent_waits) {
    }
  };
  const auto urgent = [&] {
    urgent_waits = true;
    guarded.add();
    urgent_waits = false;
  };
  race([&] { guarded.add(), guarded.add(); }, {threaded(hog), threaded(urgent)});
  guarded.expect_count(3);
});

const Scenario sleeps("cpp/sleep-and-ticker", 1, [] {
  const auto nap = [](Duration delay) {
    const Duration start = now();
    block(sleep(delay));
    expect(now() - start >= delay, "a sleep ended early");
  };
  race_timed(
      [&] {
        const Duration start = now();
        Ticker ticker(beat);
        block(select(ticker.next(), sleep(half_beat)));
        block(ticker.next());
        expect(now() - start >= beat, "a beat came early");
      },
      {threaded([&] { nap(beat); }), threaded([&] { nap(microseconds(1)); })});
});

}  // namespace
}  // namespace vole::explore
