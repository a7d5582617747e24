#include "harness.h"

#include <atomic>

#include "kernel/signal.h"
#include "kernel/thread.h"

namespace vole::explore {
namespace {

constexpr uint32_t available =
    in_handler | (EXPLORE_CORES > 0 ? in_thread : 0) | (EXPLORE_CORES > 1 ? on_other_core : 0);

Scenario* first_scenario = nullptr;
Scenario** end_of_scenarios = &first_scenario;

Intrusion intrusions[most_intrusions];
std::atomic<uint32_t> unfinished;
Signal finished;
bool retrying = false;

void end_intrusion() {
  --unfinished;
  finished.wake();
}

void race_with(uint32_t window, Action body, std::initializer_list<Intrusion> others) {
  for (unsigned index = 0; const Intrusion& other : others) {
    const uint32_t contexts = other.contexts & available;
    window |= contexts == 0 ? cannot_run : contexts << (index * context_bits);
    intrusions[index++] = other;
  }
  unfinished = others.size();
  explore_write(Register::open, window);
  body();
  explore_write(Register::close, 0);
  scribble();
  while (unfinished != 0) block(finished.wait());
  check_waiters_left();
}

#if EXPLORE_CORES > 0
constexpr size_t thread_stack = 2048;
Signal wakes[most_intrusions];

void run_intrusion(unsigned index) {
  intrusions[index].action();
  scribble();
  end_intrusion();
}

template <unsigned Index>
void start_thread_for() {
  static Thread<thread_stack> thread;
  thread.start({.priority = intrusion_priority + Index}, [](void* /*unused*/) {
    block(wakes[Index].wait());
    run_intrusion(Index);
  });
}

void start_threads() {
  start_thread_for<0>();
  start_thread_for<1>();
#if EXPLORE_CORES > 1
  static Thread<thread_stack, 1> remote;
  remote.start({.priority = intrusion_priority + 1},
               [](void* /*unused*/) { run_intrusion(explore_wait_on_other_core()); });
#endif
}

void wake_thread(unsigned index) { wakes[index].wake(); }
#else
void start_threads() {}
void wake_thread(unsigned /*index*/) { fatal("this build has no threads"); }
#endif

}  // namespace

Scenario::Scenario(const char* name, uint32_t variants, void (*run)())
    : name(name), variants(variants), run(run) {
  *end_of_scenarios = this;
  end_of_scenarios = &next;
}

void race(Action body, std::initializer_list<Intrusion> others) { race_with(0, body, others); }
void race_timed(Action body, std::initializer_list<Intrusion> others) {
  race_with(clock_matters, body, others);
}

void retry() { retrying = true; }

[[gnu::noinline]] void scribble() {
  volatile uint32_t words[80];
  for (volatile uint32_t& word : words) word = 0xDEADBEEF;
}

}  // namespace vole::explore

using namespace vole::explore;

void explore_intrude(unsigned intrusion, uint32_t context) {
  if (context == in_thread) return wake_thread(intrusion);
  retrying = false;
  intrusions[intrusion].action();
  retrying ? explore_write(Register::retry, intrusion) : end_intrusion();
}

int main() {
  for (const Scenario* scenario = first_scenario; scenario != nullptr; scenario = scenario->next) {
    vole::print(scenario->name);
    explore_write(Register::declare, scenario->variants);
  }
  explore_enable_cuts();
  start_threads();
  vole::block(vole::sleep(vole::milliseconds(1)));
  explore_write(Register::ready, 0);

  const Scenario* chosen = first_scenario;
  for (uint32_t index = explore_read(Register::scenario); index != 0; --index) chosen = chosen->next;
  variant = explore_read(Register::variant);
  chosen->run();
  if (vole::any_timer_pending()) vole::block(vole::sleep(beat));  // A time slice may have to run out.
  explore_check_at_rest();
  explore_check_c_heap();
  explore_write(Register::pass, 0);
}
