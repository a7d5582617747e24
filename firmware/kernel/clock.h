// The tickless clock that each chip provides. Times are nanoseconds since the clock started.
#pragma once

#include <stdint.h>

namespace vole {

// Starts the counter, and claims and enables its interrupt. Called once, under the lock, before the others.
void clock_start();

// Never goes back, even when the counter wraps. Any context, with or without the lock.
int64_t clock_now();

// Has the interrupt call on_alarm at `deadline`, or at once if that has passed, in place of any earlier
// request. It may come early, since the kernel then asks again: so clamp a long delay to what the hardware
// holds, and round a short one up. It must not be lost. Called under the lock.
void clock_set_alarm(int64_t deadline);

// The kernel's part: wakes whatever is due and sets the next alarm, if any. Spurious calls do no harm.
void on_alarm();

// For clock_set_alarm: the time left until the deadline, between 0 and 2 seconds.
inline uint32_t nanoseconds_until(int64_t deadline, int64_t time = clock_now()) {
  constexpr int64_t most = 2'000'000'000;
  if (deadline <= time) return 0;
  return static_cast<uint32_t>(deadline - time < most ? deadline - time : most);
}

}  // namespace vole
