// One way of cutting into a scenario, and how the command line spells it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vole::explore {

struct Cut {
  enum class Kind : uint8_t {
    handler,  // An intrusion runs in the most urgent interrupt handler,
    thread,   // or on a more urgent thread,
    core,     // or on core 1, while core 0 stands still.
    delay,    // The cores stand still while time passes, so timers fall due and transfers end.
    swap,     // Core 0 runs while core 1 stands still.
  };

  Kind kind = Kind::delay;
  unsigned intrusion = 0;
  uint64_t after = 0;  // Instructions since the cut before or, for the first, since the window opened.
};

using Cuts = std::vector<Cut>;

// Every cut that there is, with `after` at zero.
const Cuts& all_cuts();

// "thread1@120,delay@35", or "none". The parser throws Error.
std::string format_cuts(const Cuts& cuts);
Cuts parse_cuts(const std::string& text);

}  // namespace vole::explore
