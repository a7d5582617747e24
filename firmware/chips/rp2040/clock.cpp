// The timer counts microseconds in 64 bits. The kernel has alarm 0.
#include "kernel/clock.h"

#include <registers/interrupts.h>
#include <registers/timer.h>

#include "chip.h"
#include "platform.h"

namespace vole {
namespace {

using namespace rp::Timer;
using rp::timer;

void on_interrupt() {
  rp2040::clear_alias(timer.intf()).write(Intf::Alarm0{1});
  timer.intr().write(Intr::Alarm0{1});
  on_alarm();
}

}  // namespace

void clock_start() {
  vole_claim_interrupt(rp::irq::timer_irq_0, on_interrupt);
  // A debugger that starts the program leaves core 1 halted, which would stop the timer.
  timer.dbgpause().write();
  rp2040::set_alias(timer.inte()).write(Inte::Alarm0{1});
  vole_enable_interrupt(rp::irq::timer_irq_0);
}

// The latching registers would not do for two readers at once.
int64_t clock_now() {
  for (;;) {
    const uint32_t high = timer.timerawh().read();
    const uint32_t low = timer.timerawl().read();
    if (high != timer.timerawh().read()) continue;
    // In three parts, as this core has no long multiply and the kernel calls this with interrupts masked.
    return static_cast<int64_t>((uint64_t{high * 1000} << 32) + (uint64_t{(low >> 16) * 1000} << 16) +
                                uint64_t{(low & 0xFFFF) * 1000});
  }
}

void clock_set_alarm(int64_t deadline) {
  // The shifts divide by a little over 1,000, and an early alarm does no harm.
  const uint32_t left = nanoseconds_until(deadline);
  const uint32_t moment = timer.timerawl().read() + (left >> 10) + (left >> 16) + (left >> 17) + 1;
  timer.alarm0().write_word(moment);
  // The alarm compares for equality, so a moment that has passed would come in 71 minutes.
  if (static_cast<int32_t>(moment - timer.timerawl().read()) <= 0) {
    rp2040::set_alias(timer.intf()).write(Intf::Alarm0{1});
  }
}

}  // namespace vole
