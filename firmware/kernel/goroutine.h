// Goroutines share their thread's stack.
//
// A goroutine that waits runs the executor's loop itself, below its own frames. Only when another goroutine
// is next are its frames copied to the heap, and that one's copied back to the addresses that they had. So a
// goroutine costs what it holds while waiting, and a lone sleeper costs no copying at all.
//
// The top of the main stack is the main goroutine's alone, so it is seldom copied at all.
//
// Nothing may point into a waiting goroutine's frames except the values that it offers to channels. Those
// pointers follow the frames to the heap.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/system.h"

namespace vole {

// Runs the thread's other tasks until this goroutine is ready again, and returns its outcome.
uint32_t suspend();

[[gnu::always_inline]] inline Goroutine& this_goroutine() {
  Executor& executor = this_executor();
  return vole_go_starts_goroutines ? *executor.goroutine : executor.first_goroutine;
}

// A waiting goroutine's slot, for its partner to read or write. Needs the lock.
[[gnu::always_inline]] inline void* slot_of(Goroutine& goroutine) {
  if (vole_go_starts_goroutines && user_code_preempts()) goroutine.slot_written = true;
  return goroutine.slot;
}

// Where something that a waiting goroutine has the address of is now. Needs the lock.
[[gnu::always_inline]] inline void* locate(const Goroutine& goroutine, void* address) {
  const Executor& executor = executor_of(goroutine);
  const bool moved = vole_go_starts_goroutines && executor.goroutine != &goroutine &&
                     address >= goroutine.stack_pointer && address < executor.shared_top;
  return moved ? goroutine.frames + (static_cast<char*>(address) - goroutine.stack_pointer) : address;
}

// Stops the program unless the caller is a goroutine, which alone can wait for a channel or a Go mutex.
[[gnu::always_inline]] inline void begin_go_wait() {
  vole_uses_go_waits = true;
  refuse_wait_in_handler();
  if (vole_uses_jobs && this_executor().in_job) fatal("Go code called by a C++ task must not wait");
}

// Whether a late wake has left the running goroutine in the ready queue. It must take that turn before it can
// join another queue.
[[gnu::always_inline]] inline bool has_turn_due(const Goroutine& goroutine) {
  return vole_uses_wakers && goroutine.next != nullptr;
}

// Queues a new goroutine on the thread with this index.
void start_goroutine(Closure<>* function, uint8_t thread);

}  // namespace vole

extern "C" {
void vole_go_spawn(vole::Closure<>* function);
[[noreturn]] void vole_go_exit();
void vole_go_yield();
[[noreturn]] void vole_go_wait_forever();
[[noreturn]] void vole_go_empty_select();
int vole_go_count();
void* vole_go_locals();

// For package sync, which keeps its queues itself.
uint32_t vole_go_lock();
void vole_go_unlock(uint32_t state);
// Joins the queue, unlocks and waits. Returns false, unlocked, if it must be called again. If `owner` is not
// null, the thread whose index it holds runs with this one's urgency meanwhile.
bool vole_go_wait_in(vole::RunnableQueue* queue, uint32_t state, const uint8_t* owner);
// Readies the first goroutine of a queue that is not empty, and returns its thread's index. Needs the lock.
uint8_t vole_go_wake_first(vole::RunnableQueue* queue, const uint8_t* owner);
uint8_t vole_go_thread_index();
}
