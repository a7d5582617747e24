// What the parts of the FreeRTOS layer share.
#pragma once

#define VOLE_FREERTOS_LAYER

#include <new>

#include "freertos/include/event_groups.h"  // IWYU pragma: export
#include "freertos/include/semphr.h"        // IWYU pragma: export
#include "kernel/lending.h"
#include "kernel/scheduler.h"
#include "kernel/time.h"

extern "C" {
// From the program's files that include FreeRTOS.h, if there are any.
[[gnu::weak]] extern const VoleFreeRtosConfig vole_freertos_config, vole_freertos_default_config;
// From config/macros.c, if the program has a configuration.
[[gnu::weak]] void vole_freertos_assert_failed();
[[gnu::weak]] void vole_freertos_starting();

// Flags like those of kernel/features.h.
inline bool vole_uses_scheduler_start = false;  // vTaskStartScheduler, for which tasks then wait
inline bool vole_uses_software_timers = false;
}

// A task is a thread. All that a wait of FreeRTOS's needs is here and not on the stack, so that another task
// can end the wait without this one's running.
struct VoleFreeRtosTask : vole::Waiter {
  vole::Executor* thread = nullptr;
  char* name = nullptr;
  bool is_static = false;
  bool owns_stack = false;
  bool held = false;  // until the scheduler starts

  bool waiting = false;
  bool aborted = false;
  bool outlasts_suspension = false;
  vole::WaitList* line = nullptr;  // where it waits, or has been woken from and has yet to look again
  vole::Timer timeout;

  void* local_pointers[VOLE_FREERTOS_LOCAL_POINTERS] = {};

  uint32_t notified_values[VOLE_FREERTOS_NOTIFICATIONS] = {};
  bool notified[VOLE_FREERTOS_NOTIFICATIONS] = {};
  vole::WaitList notification_waiter;

  // While it waits for an event group.
  EventGroupHandle_t awaited_group = nullptr;
  EventBits_t wanted_bits = 0;
  EventBits_t granted_bits = 0;
  bool wants_all = false;
  bool clears_bits = false;
  bool granted = false;
};

namespace vole::freertos {

using Task = VoleFreeRtosTask;

[[gnu::always_inline]] inline const VoleFreeRtosConfig& config() {
  static constexpr VoleFreeRtosConfig defaults = VOLE_FREERTOS_SETTINGS;
  if (&vole_freertos_config != nullptr) return vole_freertos_config;
  return &vole_freertos_default_config != nullptr ? vole_freertos_default_config : defaults;
}

// Reports a misuse of the API through the program's configASSERT. Returns its argument.
[[gnu::always_inline]] inline bool expect(bool condition) {
  if (!condition && vole_freertos_assert_failed != nullptr) vole_freertos_assert_failed();
  return condition;
}

// ---- tasks.cpp

// By their threads' indexes.
extern Task* tasks[max_threads];

// Calls visit(task) for each, with the lock taken for one at a time.
template <typename Visit>
void for_each_task(Visit visit) {
  for (uint8_t index = 0; index < index_limit; ++index) {
    const Lock lock;
    if (tasks[index] != nullptr && tasks[index]->thread == executors[index]) visit(*tasks[index]);
  }
}

// A thread that xTaskCreate did not start becomes a task when it first needs to be one.
Task& current_task();
inline Task& task_or_current(TaskHandle_t task) { return task != nullptr ? *task : current_task(); }

// The kernel's reserve has to come out of a static stack. Returns whether that leaves a task enough to run
// in.
bool static_stack_suffices(uint32_t words);

// Whether tasks wait for vTaskStartScheduler.
bool is_before_start();

// Frees the memory of the tasks that have deleted themselves.
void bury_tasks();

// Starts a task of the layer's own. Without dynamic allocation it lies in `memory`, which has service_words()
// and then the stack's words.
TaskHandle_t create_service(TaskFunction_t function, const char* name, uint32_t stack_words,
                            UBaseType_t priority, StackType_t* memory);
// VOLE_FREERTOS_SERVICE_WORDS, as the program's configuration has it.
inline size_t service_words() {
  const size_t name_words = (config().name_bytes + 7) / 8 * 2;
  return VOLE_FREERTOS_SERVICE_WORDS - sizeof(StaticTask_t::name) / sizeof(StackType_t) + name_words;
}

// ---- timers.cpp

// Returns the task that runs the timers' callbacks, or null if it cannot be started.
TaskHandle_t start_timer_service();

// ---- port.cpp

bool in_critical_section();
void forget_critical_section(const Executor& thread);

// ---- Objects. Each has an `is_static`.

template <typename T>
T* create(size_t extra_bytes = 0) {
  bury_tasks();
  void* memory = pvPortMalloc(extra_bytes > INTPTR_MAX ? INTPTR_MAX : sizeof(T) + extra_bytes);
  return memory == nullptr ? nullptr : new (memory) T;
}

template <typename T, typename Buffer>
T* create_in(Buffer* buffer) {
  static_assert(sizeof(T) <= sizeof buffer->record && alignof(T) <= alignof(Buffer));
  T* object = new (buffer) T;
  object->is_static = true;
  return object;
}

template <typename T>
void destroy(T* object) {
  if (config().dynamic_allocation && !object->is_static) vPortFree(object);
}

// ---- waits.cpp

// Ticks count from this call on.
void start_ticks();
Duration tick_length();
// Calls the tick hook at each tick, for ever.
void call_tick_hook(void* unused);

struct Wait {
  WaitList* line = nullptr;
  const uint8_t* owner = nullptr;    // holds the index of the thread to which it lends its priority
  bool outlasts_suspension = false;  // otherwise the wait is over when the task is resumed
};

// The parts of `wait`. The second needs the lock, and returns whether the task is to sleep.
void begin_wait(Task& task, const Wait& how, TickType_t ticks);
bool stays_in_line(Task& task, const Wait& how, bool done, bool timed);

// Calls `attempt` under the lock until it succeeds, or the ticks are over. In between it waits in the line.
// With no ticks it may be called from a handler.
template <typename Attempt>
bool wait(Wait how, TickType_t ticks, Attempt attempt) {
  {
    const Lock lock;
    if (attempt()) return true;
  }
  if (ticks == 0) return false;
  Task& task = current_task();
  begin_wait(task, how, ticks);
  bool done = false;
  for (;; block_until_woken()) {
    const Lock lock;
    done = attempt();
    if (!stays_in_line(task, how, done, ticks != portMAX_DELAY)) break;
  }
  task.timeout.cancel();
  return done;
}

// Wakes the waiter that is most urgent now, lent priorities included, and of equals the oldest. Returns it,
// and says in `woken` if it is more urgent than this thread. Needs the lock.
Task* wake_most_urgent(WaitList& line, BaseType_t* woken);

// For a task that is being suspended or deleted: it gives up its place, or passes on the wake that it has
// had. Needs the lock.
void leave_line(Task& task);

// Ends the task's wait as a timeout would. Needs the lock.
void abort_wait(Task& task);

// For a queue that is being deleted: its waiters sleep on, but no longer point to it.
void forget_lines(WaitList& senders, WaitList& receivers);

}  // namespace vole::freertos
