// Goroutines share their thread's stack.
//
// A goroutine that waits runs the executor's loop itself, below its own frames. Only when another goroutine
// is next are its frames copied to the heap, and that one's copied back to the addresses that they had. So a
// goroutine costs what it holds while waiting, and a lone sleeper costs no copying at all.
//
// The top of the main stack is the main goroutine's alone, so it is seldom copied at all.
//
// Nothing may point into a waiting goroutine's frames except the values that it offers to channels. Those
// pointers follow the frames to the heap. One of main's values may start in the shared part and end in main's
// own. It is then in two pieces while the frames are away, which bytes_at_slot allows for.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/system.h"

namespace vole {

// Runs the thread's other tasks until this goroutine is ready again, and returns its outcome.
uint32_t suspend();
uint32_t suspend_keeping_errno();

// The same for a goroutine that will go on. The thread has one errno, and C may be waiting here to read it.
[[gnu::always_inline]] inline uint32_t await_turn() {
  return vole_uses_errno ? suspend_keeping_errno() : suspend();
}

[[gnu::always_inline]] inline Goroutine& this_goroutine() {
  Executor& executor = this_executor();
  return vole_go_starts_goroutines ? *executor.goroutine : executor.first_goroutine;
}

// A waiting goroutine's slot, for its partner to read or write. Needs the lock.
[[gnu::always_inline]] inline void* slot_of(Goroutine& goroutine) {
  if (vole_go_starts_goroutines && user_code_preempts()) goroutine.slot_written = true;
  return goroutine.slot;
}

[[gnu::always_inline]] inline bool may_be_cut(const Goroutine& goroutine) {
  return vole_go_starts_goroutines && &goroutine == &main_executor.first_goroutine;
}

// How many bytes of a waiting goroutine's value are at its slot. Any others are still on the stack, from the
// shared top up. Needs the lock.
[[gnu::always_inline]] inline size_t bytes_at_slot(const Goroutine& goroutine, size_t bytes) {
  if (!may_be_cut(goroutine)) return bytes;
  const intptr_t copied = vole_shared_stack_top - goroutine.stack_pointer;
  if (copied <= 0 || main_executor.goroutine == &goroutine) return bytes;
  const size_t offset =
      reinterpret_cast<uintptr_t>(goroutine.slot) - reinterpret_cast<uintptr_t>(goroutine.frames);
  const size_t rest = copied - offset;
  return offset < static_cast<size_t>(copied) && rest < bytes ? rest : bytes;
}

// Where something that a waiting goroutine has the address of now starts. Needs the lock.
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

// Tells the collector of memory that a goroutine takes or lets go of.
void count_goroutine_bytes(intptr_t change);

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
