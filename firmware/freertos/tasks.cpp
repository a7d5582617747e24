// There is no tick: the count is worked out from the clock, and a timeout is a timer for the tick's start.
#include "freertos/layer.h"

extern "C" {
// Set where the program can call vTaskStartScheduler, for which its tasks then wait.
inline bool vole_uses_scheduler_start = false;
}

namespace vole::freertos {
namespace {

constexpr uint32_t unused_stack = 0xA5A5A5A5;

struct CreatedTask : Task {
  Executor executor;
};

Task* tasks[max_threads] = {};
bool scheduler_started = false;
uint32_t critical_depth = 0;
uint32_t state_before_critical = 0;

int64_t tick_nanoseconds() { return 1'000'000'000 / vole_freertos_config.tick_rate; }
uint64_t ticks_so_far() { return static_cast<uint64_t>(now().nanoseconds) / tick_nanoseconds(); }

Task& task_or_current(TaskHandle_t task) { return task != nullptr ? *task : current_task(); }

uint8_t allowed_priority(UBaseType_t priority) {
  const UBaseType_t count = vole_freertos_config.priorities < 255 ? vole_freertos_config.priorities : 255;
  return priority < count ? priority : count - 1;
}

void before_first_task() {
  static bool done = false;
  if (done) return;
  done = true;
  set_time_slice({vole_freertos_config.time_slicing != 0 ? tick_nanoseconds() : 0});
  if (vole_uses_scheduler_start) forbid_preemption();
}

void abort_wait(Task& task) {
  task.aborted = true;
  wake_locked(task.thread->blocker);
}

void sleep_until_tick(uint64_t tick) {
  Task& task = current_task();
  begin_wait(task, portMAX_DELAY);
  task.timeout.start({static_cast<int64_t>(tick) * tick_nanoseconds()}, &task.thread->blocker);
  while (task.timeout.pending() && !task.aborted) block_until_woken();
  const Lock lock;
  end_wait(task);
}

void call_tick_hook(void* /*unused*/) {
  for (uint64_t tick = ticks_so_far() + 1;; ++tick) {
    sleep_until_tick(tick);
    vole_freertos_config.tick_hook();
  }
}

}  // namespace

Task& current_task() {
  Executor& thread = this_executor();
  Task*& task = tasks[thread.index];
  if (task == nullptr || task->thread != &thread) {
    task = create<Task>();
    if (task == nullptr) fatal("out of memory");
    task->thread = &thread;
  }
  return *task;
}

void begin_wait(Task& task, TickType_t ticks) {
  Runnable& blocker = begin_blocking();
  task.aborted = false;
  task.waiting = true;
  if (ticks != portMAX_DELAY)
    task.timeout.start({static_cast<int64_t>(ticks_so_far() + ticks) * tick_nanoseconds()}, &blocker);
}

void join(Task& task, WaitList* list, const uint8_t* owner) {
  task.list = list;
  list->add(task, Waker(task.thread->blocker));
  task.thread->lends_to = owner;
}

void end_wait(Task& task) {
  task.timeout.cancel();
  if (task.list != nullptr) task.list->remove(task);
  task.list = nullptr;
  task.waiting = false;
  task.thread->lends_to = nullptr;
}

// A suspended task looks again when it is resumed.
void wake_first(WaitList& list, BaseType_t* woken) {
  while (!list.empty()) {
    const Executor& thread = executor_of(*list.first()->task);
    list.wake_first();
    if ((thread.state & Executor::suspended) != 0) continue;
    if (woken != nullptr && thread.priority > this_executor().priority) *woken = pdTRUE;
    return;
  }
}

}  // namespace vole::freertos

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

void* pvPortMalloc(size_t bytes) { return vole_malloc(bytes, portBYTE_ALIGNMENT); }

void* pvPortCalloc(size_t count, size_t bytes) {
  void* memory = __builtin_mul_overflow(count, bytes, &bytes) ? nullptr : pvPortMalloc(bytes);
  return memory != nullptr ? __builtin_memset(memory, 0, bytes) : nullptr;
}

void vPortFree(void* memory) { vole_free(memory); }

size_t xPortGetFreeHeapSize() { return vole_free_bytes(); }

void vPortYield() { yield_thread(); }

void vPortEnterCritical() {
  const uint32_t state = mask_interrupts();
  if (critical_depth++ == 0) state_before_critical = state;
}

void vPortExitCritical() {
  if (--critical_depth == 0) restore_interrupts(state_before_critical);
}

UBaseType_t uxPortMaskInterrupts() { return mask_interrupts(); }
void vPortRestoreInterrupts(UBaseType_t state) { restore_interrupts(state); }
BaseType_t xPortIsInsideInterrupt() { return in_interrupt() ? pdTRUE : pdFALSE; }

void vPortUnmaskInterrupts() { restore_interrupts(unmasked); }

BaseType_t xTaskCreate(TaskFunction_t function, const char* name, uint32_t stack_words, void* argument,
                       UBaseType_t priority, TaskHandle_t* created) {
  before_first_task();
  if (stack_words > INTPTR_MAX / 8) return errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
  const size_t stack_bytes =
      stack_words * sizeof(StackType_t) + thread_stack_reserve() + vole_tls_size() + 32;
  auto* stack = static_cast<uint32_t*>(pvPortMalloc(stack_bytes));
  auto* task = create<CreatedTask>();
  if (stack != nullptr && task != nullptr) {
    for (size_t word = 0; word < stack_bytes / sizeof *stack; ++word) stack[word] = unused_stack;
    for (size_t at = 0; name != nullptr && name[at] != 0 && at + 1 < sizeof task->name; ++at)
      task->name[at] = name[at];
    Executor& thread = task->executor;
    task->thread = &thread;
    thread.name = task->name;
    thread.priority = allowed_priority(priority);
    thread.stack_bottom = reinterpret_cast<char*>(stack);
    thread.stack_top = __builtin_align_down(thread.stack_bottom + stack_bytes, 16);
    forbid_preemption();
    const bool started = start_thread(thread, function, argument);
    if (started) tasks[thread.index] = task;
    if (started && created != nullptr) *created = task;
    allow_preemption();
    if (started) return pdPASS;
  }
  vPortFree(stack);
  vPortFree(task);
  return errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
}

TaskHandle_t xTaskCreateStatic(TaskFunction_t function, const char* name, uint32_t stack_words,
                               void* argument, UBaseType_t priority, StackType_t* /*stack*/,
                               StaticTask_t* /*buffer*/) {
  TaskHandle_t task = nullptr;
  xTaskCreate(function, name, stack_words, argument, priority, &task);
  return task;
}

// The scheduler uses the task and its stack until the next switch, so they are freed with the next deletion.
void vTaskDelete(TaskHandle_t task) {
  Task& doomed = task_or_current(task);
  Executor& thread = *doomed.thread;
  const uint32_t state = mask_interrupts();
  {
    const Lock lock;
    end_wait(doomed);
  }
  tasks[thread.index] = nullptr;
  static Task* last_deleted = nullptr;
  if (last_deleted != nullptr) vPortFree(last_deleted->thread->stack_bottom);
  vPortFree(last_deleted);
  last_deleted = &doomed;
  end_thread(thread);
  restore_interrupts(state);
}

// The caller becomes the idle task.
void vTaskStartScheduler() {
  vole_uses_scheduler_start = true;
  before_first_task();
  if (vole_freertos_config.tick_hook != nullptr) {
    TaskHandle_t ticker = nullptr;
    if (xTaskCreate(call_tick_hook, "tick hook", 256, nullptr, 0, &ticker) != pdPASS) return;
    const Lock lock;
    set_priority(*ticker->thread, 255);
  }
  scheduler_started = true;
  allow_preemption();
  for (;;) {
    if (vole_freertos_config.idle_hook == nullptr) {
      begin_blocking();
      block_until_woken();
    } else {
      vole_freertos_config.idle_hook();
      yield_thread();
    }
  }
}

BaseType_t xTaskGetSchedulerState() {
  if (vole_uses_scheduler_start && !scheduler_started) return taskSCHEDULER_NOT_STARTED;
  return preemption_forbidden() ? taskSCHEDULER_SUSPENDED : taskSCHEDULER_RUNNING;
}

void vTaskSuspendAll() { forbid_preemption(); }

BaseType_t xTaskResumeAll() {
  allow_preemption();
  return pdFALSE;
}

TaskHandle_t xTaskGetCurrentTaskHandle() { return &current_task(); }
char* pcTaskGetName(TaskHandle_t task) { return task_or_current(task).name; }

// Names are compared as far as they are kept.
TaskHandle_t xTaskGetHandle(const char* name) {
  for (Task* task : tasks) {
    if (task != nullptr && __builtin_strncmp(task->name, name, sizeof task->name - 1) == 0) return task;
  }
  return nullptr;
}

void vTaskSetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index, void* value) {
  if (index >= 0 && index < VOLE_FREERTOS_LOCAL_POINTERS) task_or_current(task).local_pointers[index] = value;
}

void* pvTaskGetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index) {
  return index >= 0 && index < VOLE_FREERTOS_LOCAL_POINTERS ? task_or_current(task).local_pointers[index]
                                                            : nullptr;
}

eTaskState eTaskGetState(TaskHandle_t task) {
  const Executor& thread = *task->thread;
  const Lock lock;
  if (&thread == &this_executor()) return eRunning;
  if (executors[thread.index] != &thread) return eDeleted;
  if ((thread.state & Executor::suspended) != 0) return eSuspended;
  return (thread.state & Executor::asleep) != 0 ? eBlocked : eReady;
}

UBaseType_t uxTaskGetNumberOfTasks() {
  UBaseType_t count = 0;
  for (const Executor* thread : executors) count += thread != nullptr ? 1 : 0;
  return count;
}

UBaseType_t uxTaskGetStackHighWaterMark(TaskHandle_t task) {
  const auto* words = reinterpret_cast<const uint32_t*>(task_or_current(task).thread->stack_limit);
  UBaseType_t unused = 0;
  while (words != nullptr && words[unused] == unused_stack) ++unused;
  return unused;
}

UBaseType_t uxTaskPriorityGet(TaskHandle_t task) {
  const Executor& thread = task != nullptr ? *task->thread : this_executor();
  return inherited_priority(thread);
}

UBaseType_t uxTaskBasePriorityGet(TaskHandle_t task) { return task_or_current(task).thread->priority; }

void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority) {
  Executor& thread = *task_or_current(task).thread;
  const Lock lock;
  set_priority(thread, allowed_priority(priority));
}

void vTaskSuspend(TaskHandle_t task) {
  Executor& thread = *task_or_current(task).thread;
  const Lock lock;
  set_suspended(thread, true);
}

// Being resumed ends a delay, but not a wait for something else.
BaseType_t xTaskResumeFromISR(TaskHandle_t task) {
  const Lock lock;
  if ((task->thread->state & Executor::suspended) == 0) return pdFALSE;
  if (task->waiting && task->list == nullptr) abort_wait(*task);
  set_suspended(*task->thread, false);
  return task->thread->priority > this_executor().priority ? pdTRUE : pdFALSE;
}

void vTaskResume(TaskHandle_t task) { xTaskResumeFromISR(task); }

TickType_t xTaskGetTickCount() { return static_cast<TickType_t>(ticks_so_far()); }

void vTaskDelay(TickType_t ticks) {
  if (ticks == 0) {
    yield_thread();
  } else {
    sleep_until_tick(ticks_so_far() + ticks);
  }
}

BaseType_t xTaskDelayUntil(TickType_t* previous, TickType_t period) {
  const uint64_t tick = ticks_so_far();
  const TickType_t elapsed = static_cast<TickType_t>(tick) - *previous;
  *previous += period;
  if (elapsed >= period) return pdFALSE;
  sleep_until_tick(tick + (period - elapsed));
  return pdTRUE;
}

BaseType_t xTaskAbortDelay(TaskHandle_t task) {
  const Lock lock;
  if (eTaskGetState(task) != eBlocked) return pdFAIL;
  abort_wait(*task);
  return pdPASS;
}

void vTaskSetTimeOutState(TimeOut_t* timeout) { timeout->start = xTaskGetTickCount(); }

BaseType_t xTaskCheckForTimeOut(TimeOut_t* timeout, TickType_t* remaining) {
  if (*remaining == portMAX_DELAY) return pdFALSE;
  const TickType_t elapsed = xTaskGetTickCount() - timeout->start;
  timeout->start += elapsed;
  *remaining -= elapsed < *remaining ? elapsed : *remaining;
  return *remaining == 0 ? pdTRUE : pdFALSE;
}
