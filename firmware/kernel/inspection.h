// The roots of the kernel's private structures, for a test that checks their invariants. The kernel calls
// none of these, so they cost other programs nothing. All need the lock.
#pragma once

#include "kernel/executor.h"
#include "kernel/time.h"

namespace vole::inspection {

// The scheduler's list of the threads that want a turn. It means something only while it is sorted.
bool threads_are_sorted();
const Executor* first_listed_thread();

// The timers' tree, and the one that is still to be merged with it. Either may be null.
const Timer* first_timer();
const Timer* first_loose_timer();

}  // namespace vole::inspection
