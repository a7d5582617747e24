#pragma once

#include <array>
#include <cstdint>

namespace vole::sim::arm {

// Exception numbers.
inline constexpr unsigned nmi = 2, hard_fault = 3, mem_manage = 4, bus_fault = 5, usage_fault = 6;
inline constexpr unsigned sv_call = 11, pend_sv = 14, sys_tick = 15, first_interrupt = 16;
inline constexpr unsigned max_interrupts = 64;

// Which exceptions are enabled, pending and active, and which of them is the most urgent.
//
// Interrupt lines are level sensitive: one that is high is pending whenever its handler is not active.
class Nvic {
 public:
  // One bit for each exception number.
  using Set = __uint128_t;
  static constexpr int thread_priority = 256;

  static Set only(unsigned number) { return Set{1} << number; }
  static bool contains(Set set, unsigned number) { return (set & only(number)) != 0; }

  Set enabled = only(first_interrupt) - 1;
  Set pending = 0;
  Set active = 0;
  Set lines = 0;
  std::array<uint8_t, first_interrupt + max_interrupts> priorities{};
  unsigned priority_group = 0;

  // Lower is more urgent.
  int priority_of(unsigned number) const {
    return number <= hard_fault ? static_cast<int>(number) - 4 : priorities[number];
  }
  // The part of a priority that decides preemption.
  int group_of(int priority) const {
    return priority < 0 ? priority : priority & ~((2 << priority_group) - 1);
  }
  int active_priority() const {
    return active == 0 ? thread_priority : group_of(priority_of(most_urgent(active)));
  }
  // Zero if there is none.
  unsigned next_pending() const { return most_urgent(pending & enabled); }
  void sample_lines() { pending |= lines & ~active; }

 private:
  unsigned most_urgent(Set set) const {
    unsigned best = 0;
    for (; set != 0; set &= set - 1) {
      const auto number = static_cast<unsigned>(__builtin_ctzg(set));
      if (best == 0 || priority_of(number) < priority_of(best)) best = number;
    }
    return best;
  }
};

}  // namespace vole::sim::arm
