// Scenarios that are wrong on purpose, one for each kind of fault that the explorer has to find.
#include "../harness.h"
#include "kernel/operation.h"

namespace vole::explore {
namespace {

volatile int count = 0;
volatile int stage = 0;

void add() { count = count + 1; }

void add_masked() {
  const uint32_t state = mask_interrupts();
  add();
  restore_interrupts(state);
}

const Scenario lost_update("fault/lost-update", 1, [] {
  race([] { add(); }, {{in_handler, [] { add(); }}});
  expect(count == 2, "an update was lost");
});

// Masking interrupts keeps out handlers and threads, but not the other core.
const Scenario other_core("fault/other-core", 1, [] {
  race([] { add_masked(); }, {anywhere([] { add_masked(); })});
  expect(count == 2, "an update was lost");
});

// It takes a thread in the middle of the body, and a handler in the middle of that thread.
const Scenario two_cuts("fault/two-cuts", 1, [] {
  const auto pulse = [](int from) {
    if (stage != from) return;
    for (int repeat = 0; repeat < 20; ++repeat) stage = from + 1;
    stage = from;
  };
  race([&] { pulse(0); },
       {{in_thread, [&] { pulse(1); }}, {in_handler, [] { expect(stage != 2, "both cuts hit"); }}});
});

const Scenario late("fault/delay", 1, [] {
  race_timed([] {
    const Duration start = now();
    expect(now() - start < beat, "time passed");
  });
});

// The body tests the flag before it leaves its waker.
const Scenario lost_wake("fault/lost-wake", 1, [] {
  WakerSlot slot;
  const auto body = [&] {
    if (stage == 0) block(Until(slot, [polls = 0]() mutable { return ++polls > 1; }));
  };
  race(body, {{in_handler, [&] { stage = 1, slot.wake(); }}});
});

const Scenario livelock("fault/livelock", 1, [] {
  const auto spin = [] {
    while (stage != 0) {
    }
  };
  race([] { stage = 1, stage = 0; }, {{in_thread, spin}});
});

// The result is right, but for a moment the run queue is not.
const Scenario run_queue("fault/run-queue", 1, [] {
  static Runnable stray;
  Runnable* volatile& last = this_executor().ready_tasks.last;
  race([&] { last = &stray, last = nullptr; }, {{in_handler, [] {}}});
});

const Scenario timer_left("fault/timer-left", 1, [] {
  static Timer timer;
  race([] { timer.start(deadline_after(seconds(1)), &begin_blocking()); }, {});
});

}  // namespace
}  // namespace vole::explore
