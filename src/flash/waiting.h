#pragma once

#include <chrono>
#include <thread>

namespace vole::flash {

inline constexpr std::chrono::seconds usual_patience(10);

// Gives a board that has just been reset the time to show up. Returns whether it did.
template <typename Condition>
bool wait_for_board(Condition has_appeared, std::chrono::nanoseconds patience = usual_patience) {
  auto deadline = std::chrono::steady_clock::now() + patience;
  while (!has_appeared()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

}  // namespace vole::flash
