// Goroutines share their thread's stack.
//
// A goroutine that waits runs the executor's loop itself, below its own frames. Only when another goroutine
// is next are its frames copied to the heap, and that one's copied back to the addresses that they had. So a
// goroutine costs what it holds while waiting, and a lone sleeper costs no copying at all.
//
// Nothing may point into a waiting goroutine's frames except its own `slot`, which slot_of translates.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"
#include "kernel/system.h"

namespace vole {

// The stack's bytes follow this, and after them the Go locals if the flag says so.
struct alignas(8) SavedFrames {
  uint32_t registers[preserved_words];
  uint32_t capacity : 31;
  uint32_t has_locals : 1;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};

// What suspend() is to do. It lies on the stack just below the frames to save.
struct StackSwitch {
  uintptr_t result;         // for the goroutine that goes on
  SavedFrames* save;        // takes the registers; null if the goroutine has ended
  const SavedFrames* load;  // null if the same goroutine goes on
  char* stack_pointer;      // where load's bytes belong,
  char* stack_top;          // and where they end
#ifdef __riscv
  uintptr_t padding[2];
#endif
  uintptr_t return_address;
};

// Runs the thread's other tasks until this goroutine is ready again, and returns its outcome.
// Each architecture provides it, around plan_switch.
bool suspend();
void plan_switch(StackSwitch& plan);

[[gnu::always_inline]] inline Goroutine& this_goroutine() {
  Executor& executor = this_executor();
  return vole_go_starts_goroutines ? *executor.goroutine : executor.first_goroutine;
}

// Where a waiting goroutine's slot is now. Needs the lock.
[[gnu::always_inline]] inline void* slot_of(Goroutine& goroutine) {
  char* slot = static_cast<char*>(goroutine.slot);
  if (!vole_go_starts_goroutines) return slot;
  if (user_code_preempts()) goroutine.slot_written = true;
  const uintptr_t stack_pointer =
      reinterpret_cast<uintptr_t>(stack_top_of(executor_of(goroutine))) - goroutine.saved_bytes;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(slot) - stack_pointer;
  return offset < goroutine.saved_bytes ? goroutine.frames->bytes() + offset : slot;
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
