// What the parts of the FreeRTOS layer share.
#pragma once

#define VOLE_FREERTOS_LAYER

#include <new>

#include "freertos/include/event_groups.h"  // IWYU pragma: export
#include "freertos/include/semphr.h"        // IWYU pragma: export
#include "heap/heap.h"
#include "kernel/scheduler.h"
#include "kernel/time.h"

// A task is a thread. All that its wait needs is here and not on its stack, so that deleting it can end the
// wait.
struct VoleFreeRtosTask : vole::Waiter {
  vole::Executor* thread = nullptr;
  vole::WaitList* list = nullptr;  // where it waits, if anywhere
  vole::Timer timeout;
  bool waiting = false;
  bool aborted = false;
  char name[16] = {};
  void* local_pointers[VOLE_FREERTOS_LOCAL_POINTERS] = {};

  uint32_t notified_values[VOLE_FREERTOS_NOTIFICATIONS] = {};
  bool notified[VOLE_FREERTOS_NOTIFICATIONS] = {};
  vole::WaitList notification_waiter;

  // While it waits for an event group.
  EventBits_t wanted_bits = 0;
  EventBits_t granted_bits = 0;
  bool wants_all = false;
  bool clears_bits = false;
  bool granted = false;
};

namespace vole::freertos {

using Task = VoleFreeRtosTask;

template <typename T>
T* create(size_t extra_bytes = 0) {
  void* memory = extra_bytes > INTPTR_MAX ? nullptr : pvPortMalloc(sizeof(T) + extra_bytes);
  return memory == nullptr ? nullptr : new (memory) T;
}

// A thread that xTaskCreate did not start becomes a task when it first needs to be one.
Task& current_task();

// The parts of `wait`. join and leave need the lock.
void begin_wait(Task& task, TickType_t ticks);
void join(Task& task, WaitList* list, const uint8_t* owner);
void end_wait(Task& task);

// Calls `attempt` under the lock until it succeeds, or the ticks are over. In between it waits in the list,
// and lends its priority to the thread whose index `owner` holds. With no ticks it may be called from a
// handler.
template <typename Attempt>
bool wait(WaitList* list, TickType_t ticks, Attempt attempt, const uint8_t* owner = nullptr) {
  {
    const Lock lock;
    if (attempt()) return true;
  }
  if (ticks == 0) return false;
  Task& task = current_task();
  begin_wait(task, ticks);
  for (;;) {
    {
      const Lock lock;
      const bool done = attempt();
      if (done || task.aborted || (ticks != portMAX_DELAY && !task.timeout.pending())) {
        end_wait(task);
        return done;
      }
      join(task, list, owner);
    }
    list->promote(task);
    block_until_woken();
  }
}

// Wakes the first waiter that can run, and says in `woken` if it is more urgent than this thread. Needs the
// lock.
void wake_first(WaitList& list, BaseType_t* woken);

}  // namespace vole::freertos
