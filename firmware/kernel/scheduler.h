// Which thread runs. Programs include kernel/thread.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/stack.h"
#include "kernel/time.h"

namespace vole {

// How long a thread runs before another of the same priority has a turn: 1 ms at first, and 0 for no limit.
void set_time_slice(Duration slice);

// Lets the other threads of this priority run.
void yield_thread();

// ---- The rest is the kernel's inside.

// Starts a thread whose priority, core and stack are set. Its stack's limit and its being suspended may be
// set too. Returns false if there are too many.
bool start_thread(Executor& thread, void (*function)(void*), void* argument);
// Ends a thread of this core, which holds nothing of the kernel's: see kernel/stopping.h. Another's memory is
// free once this returns. For the running one it does not return, and its memory is in use until another
// thread runs on this core.
void end_thread(Executor& thread);

// For the alarm, without the lock.
void end_time_slice();

// These need the lock.
void stop_lending(Executor& thread, const volatile uint8_t* owner);
void set_priority(Executor& thread, uint8_t priority);
void set_suspended(Executor& thread, bool suspended);

// While a thread has made more calls to the first than to the second, no other runs on core 0, except the
// owner of a mutex that it waits for.
void forbid_preemption();
void allow_preemption();
bool preemption_forbidden();

// Returns once the other core has been through switch_threads.
void wait_for_switch_on_other_core();

// Called by the architecture's switch with the running thread's saved context. Returns the next one's.
void* switch_threads(void* context);

// Each architecture provides these. The first may be called more than once.
void enable_thread_switching();
// Has this core call switch_threads as soon as no handler runs and interrupts are not masked.
void request_switch();
// Lays out a context below `stack_top` that calls entry(function, argument).
void* first_context(const Executor& thread, void (*entry)(void (*)(void*), void*), void (*function)(void*),
                    void* argument);
// Changes over what the saved context does not hold.
void switch_thread_state(Executor& from, Executor& to);

// A chip with two cores provides these.
// Has core 1 call `entry` on this stack, with an interrupt stack of its own.
void start_second_core(void (*entry)(), void* stack_top);
// Has the other core call request_switch.
void interrupt_other_core();

}  // namespace vole
