#pragma once

#include <functional>

#include "sim/core/scheduler.h"

namespace vole::sim::arm {

// The 24-bit down counter in every Cortex-M.
class SysTick {
 public:
  static constexpr uint32_t first_register = 0xe000e010, last_register = 0xe000e01c;

  SysTick(Scheduler& scheduler, std::function<void()> interrupt);

  void reset();
  uint32_t read(uint32_t address);
  void write(uint32_t address, uint32_t value);
  void set_core_clock(Rate rate);
  // A chip that never calls this has no reference clock, and SysTick always counts the core's.
  void set_reference_clock(Rate rate);

 private:
  void catch_up();
  void plan();

  std::function<void()> interrupt_;
  TickCounter ticks_;
  Timer timer_;
  Rate core_clock_, reference_clock_;
  bool has_reference_ = false;
  uint32_t control_ = 0;
  uint32_t reload_ = 0;
  uint32_t value_ = 0;  // As of tick `seen_`.
  uint64_t seen_ = 0;
  bool reached_zero_ = false;
};

}  // namespace vole::sim::arm
