// For scenarios in C++. EXPLORE_CORES says on how many cores threads cut into them; with 0, only handlers do.
#pragma once

#include <stdint.h>

#include <initializer_list>

#include "invariants.h"
#include "kernel/time.h"
#include "probe.h"

#ifndef EXPLORE_CORES
#define EXPLORE_CORES VOLE_CORES
#endif

namespace vole::explore {

inline constexpr Duration beat = milliseconds(beat_milliseconds);
inline constexpr Duration half_beat = milliseconds(beat_milliseconds / 2);

// Main has priority 0. The first intrusion's thread has this one, and the second's the next.
inline constexpr uint8_t intrusion_priority = 4;

// A static one of these adds a scenario to the program.
struct Scenario {
  Scenario(const char* name, uint32_t variants, void (*run)());

  const char* name;
  uint32_t variants;
  void (*run)();
  Scenario* next = nullptr;
};

inline uint32_t variant = 0;

// Refers to a lambda, which must outlast it.
class Action {
 public:
  Action() = default;
  template <typename Lambda>
  Action(const Lambda& lambda)
      : lambda_(&lambda), call_([](const void* erased) { (*static_cast<const Lambda*>(erased))(); }) {}

  void operator()() const { call_(lambda_); }

 private:
  const void* lambda_ = nullptr;
  void (*call_)(const void*) = nullptr;
};

struct Intrusion {
  uint32_t contexts = 0;
  Action action;
};

// The action must neither wait nor allocate if it is in a handler.
inline Intrusion anywhere(Action action) { return {in_handler | in_thread | on_other_core, action}; }
inline Intrusion threaded(Action action) { return {in_thread | on_other_core, action}; }

// Runs the body and the intrusions, and returns when all have ended.
void race(Action body, std::initializer_list<Intrusion> others);
// The same, and also lets a beat pass at each place.
void race_timed(Action body, std::initializer_list<Intrusion> others = {});

// For an action in a handler that would have to wait: has it run again once all is quiet.
void retry();

// Overwrites the stack below its caller, so that a pointer left to an operation that has ended shows.
void scribble();

}  // namespace vole::explore
