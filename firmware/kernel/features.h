// A program pays only for the parts of the kernel that it uses.
//
// Each flag is set by the entry points of one part and tested wherever that part costs the others something.
// The build makes it a constant (src/codegen/kernel.cpp): true from reset on if any code that sets it is
// reachable, and otherwise false, so that the part drops out.
#pragma once

extern "C" {
inline bool vole_uses_jobs = false;         // tasks other than goroutines
inline bool vole_uses_blocking = false;     // waits by a whole thread
inline bool vole_uses_parking = false;      // waits for an operation by a goroutine
inline bool vole_uses_go_waits = false;     // waits that only another goroutine ends, so deadlock is possible
inline bool vole_uses_select = false;       // select statements that wait
inline bool vole_uses_go_channels = false;  // values that move through Go's channels
inline bool vole_uses_scratch = false;      // memory of a goroutine's own, off the stack
inline bool vole_uses_go_timers = false;    // channels that a timer feeds
inline bool vole_uses_go_locals = false;    // the two words behind defer and recover
inline bool vole_uses_wakers = false;       // timers and operations, which wake tasks from interrupts
inline bool vole_uses_handlers = false;     // the user's own interrupt handlers
inline bool vole_uses_own_vectors = false;  // such a handler in the vector table; the build sets it
inline bool vole_uses_errno = false;        // the user's code reads errno; the build sets it
inline bool vole_uses_waiter_lists = false;  // waits for a Signal that can be cancelled, or an Until
inline bool vole_uses_threads = false;       // a second thread
inline bool vole_uses_stopping = false;      // threads that another may suspend or end
inline bool vole_uses_second_core = false;   // a thread on core 1
inline bool vole_uses_heap = false;          // the collector
inline bool vole_uses_pins = false;          // heap objects that are roots
inline bool vole_uses_finalizers = false;    // finalizers, cleanups and weak pointers
inline bool vole_uses_interning = false;     // package unique
inline bool vole_uses_statistics = false;    // counts of allocations
}

namespace vole {

[[gnu::always_inline]] inline bool two_cores() { return VOLE_CORES > 1 && vole_uses_second_core; }

// Whether the user's code can start running between any two instructions of other code.
[[gnu::always_inline]] inline bool user_code_preempts() { return vole_uses_handlers || vole_uses_threads; }

// Whether anything at all can enter the kernel between two instructions of other code.
[[gnu::always_inline]] inline bool kernel_is_preempted() { return vole_uses_wakers || user_code_preempts(); }

}  // namespace vole
