#pragma once

#include <cstdint>
#include <limits>

namespace vole::sim {

// Simulated time in picoseconds since power-on, which lasts for 213 days.
using Time = uint64_t;

inline constexpr Time nanosecond = 1000;
inline constexpr Time microsecond = 1000 * nanosecond;
inline constexpr Time millisecond = 1000 * microsecond;
inline constexpr Time second = 1000 * millisecond;
inline constexpr Time never = std::numeric_limits<Time>::max();

// A clock of `hertz / divisor` ticks a second. It is a fraction so that divided clocks do not drift.
struct Rate {
  uint64_t hertz = 0;
  uint64_t divisor = 1;

  bool operator==(const Rate&) const = default;
  bool running() const { return hertz != 0 && divisor != 0; }
  uint64_t ticks_in(Time span) const;
  // Rounded up; `never` for a stopped clock.
  Time duration_of(uint64_t ticks) const;
};

// The sum, or `never` if that is past the end of time.
constexpr Time later(Time start, Time span) { return span > never - start ? never : start + span; }

}  // namespace vole::sim
