// What must hold of the kernel's and the heap's structures. A check that fails stops the program.
#pragma once

#include "kernel/system.h"

namespace vole {

class WaitList;
struct GoChannel;

namespace explore {

inline void expect(bool holds, const char* failure) {
  if (!holds) fatal(failure);
}

// No scenario has this many of anything, so a longer list has a loop in it.
inline constexpr int longest_list = 200;

// Has every check look at this list of waiters too, until check_waiters_left.
void watch(const WaitList& list);
// Requires that all the watched lists are empty, and forgets them.
void check_waiters_left();

}  // namespace explore
}  // namespace vole

extern "C" {

// The same as `watch`, for good.
void explore_watch_channel(const vole::GoChannel* channel);

// This holds wherever the kernel's lock is free.
void explore_check_running();
// These hold once a scenario has ended.
void explore_check_at_rest();
void explore_check_heap();
void explore_check_c_heap();  // For a program with no Go.
}
