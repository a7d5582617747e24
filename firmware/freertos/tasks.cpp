// The life of a task, and the scheduler's start.
#include "freertos/layer.h"
#include "heap/mutex.h"

namespace vole::freertos {

Task* tasks[max_threads] = {};

namespace {

using Stop = Executor::Stop;

constexpr StackType_t unused_stack = 0xA5A5A5A5;

// Its name follows.
struct CreatedTask : Task {
  Executor executor;
  TaskFunction_t function = nullptr;
  void* argument = nullptr;
};

char no_name[1] = {};
constinit Task main_task = {};
Task* idle_task = nullptr;       // set when the scheduler starts
Task* first_unburied = nullptr;  // linked by `next`

uint8_t allowed_priority(UBaseType_t priority) {
  return expect(priority < config().priorities) ? priority : config().priorities - 1;
}

void start_slicing_once() {
  static bool done = false;
  if (done) return;
  done = true;
  set_time_slice(config().time_slicing ? tick_length() : Duration{});
}

// What the kernel takes from the top of a stack: thread-local variables, and alignment.
size_t stack_top_bytes() { return vole_tls_size() + 32; }

StackType_t* allocate_stack(size_t bytes) {
  return static_cast<StackType_t*>(config().allocate_stack != nullptr ? config().allocate_stack(bytes)
                                                                      : pvPortMalloc(bytes));
}

void free_memory(Task& task) {
  if (task.owns_stack)
    config().free_stack != nullptr ? config().free_stack(task.thread->stack_bottom)
                                   : vPortFree(task.thread->stack_bottom);
  destroy(&task);
}

void set_stack(CreatedTask& task, StackType_t* stack, size_t bytes) {
  for (size_t word = 0; word < bytes / sizeof *stack; ++word) stack[word] = unused_stack;
  task.executor.stack_bottom = reinterpret_cast<char*>(stack);
  task.executor.stack_top = __builtin_align_down(task.executor.stack_bottom + bytes, 16);
}

bool give_heap_stack(CreatedTask& task, uint32_t words) {
  const size_t bytes = words > INTPTR_MAX / 8
                           ? INTPTR_MAX
                           : words * sizeof(StackType_t) + thread_stack_reserve() + stack_top_bytes();
  StackType_t* stack = allocate_stack(bytes);
  task.owns_stack = stack != nullptr;
  if (task.owns_stack) set_stack(task, stack, bytes);
  return task.owns_stack;
}

// A collection that was preempted may be in the middle of reading a deleted task. The heap keeps freed memory
// intact until then, but a static task's buffers are the program's to use again.
void outwait_collection() {
  if (!vole_uses_heap || in_critical_section() || preemption_forbidden()) return;
  heap_mutex.lock();
  heap_mutex.unlock();
}

void refuse_if_it_has_guests(const Executor& thread) {
  if (thread.guests != 0) fatal("a task with goroutines or C++ tasks of its own cannot be deleted");
}

// Its stack is in use until another thread runs, so another frees it.
[[noreturn]] void end_this_task(Task& task) {
  Executor& thread = *task.thread;
  refuse_if_it_has_guests(thread);
  mask_interrupts();
  {
    const Lock lock;
    // Otherwise another task is deleting it, and waits for it to leave a critical section.
    if (thread.stop_request != Stop::end) {
      thread.stop_request = Stop::end;
      tasks[thread.index] = nullptr;
      forget_critical_section(thread);
      if (task.owns_stack || !task.is_static) {
        task.next = first_unburied;
        first_unburied = &task;
        if (idle_task != nullptr) wake_locked(idle_task->thread->blocker);
      }
      end_thread(thread);
    }
  }
  for (;;) allow_stopping();
}

void run_task(void* record) {
  auto& task = *static_cast<CreatedTask*>(record);
  task.function(task.argument);
  end_this_task(task);
}

// The task has its stack. `created` is set before it runs.
bool start_task(CreatedTask& task, TaskFunction_t function, const char* name, size_t name_bytes,
                void* argument, UBaseType_t priority, TaskHandle_t* created) {
  start_slicing_once();
  task.name = reinterpret_cast<char*>(&task + 1);
  size_t length = 0;
  for (; name != nullptr && name[length] != 0 && length + 1 < name_bytes; ++length)
    task.name[length] = name[length];
  task.name[length] = 0;
  task.function = function;
  task.argument = argument;
  Executor& thread = task.executor;
  thread.name = task.name;
  thread.priority = allowed_priority(priority);
  thread.may_be_ended = true;
  thread.state = Executor::suspended;
  if (!start_thread(thread, run_task, &task)) return false;
  if (created != nullptr) *created = &task;
  const Lock lock;
  tasks[thread.index] = &task;
  task.held = is_before_start();
  set_suspended(thread, task.held);
  return true;
}

// Idle has nothing to do but to call the hook, and to sleep if there is none.
[[noreturn]] void run_idle_task() {
  for (;;) {
    begin_blocking();
    bury_tasks();
    if (config().idle_hook != nullptr) {
      config().idle_hook();
      if (config().idle_yields) yield_thread();
    } else if (first_unburied == nullptr) {
      block_until_woken();
    }
  }
}

bool start_services() {
  if ((vole_uses_software_timers || config().daemon_startup_hook != nullptr) &&
      start_timer_service() == nullptr)
    return false;
  if (config().tick_hook == nullptr) return true;
  const TaskHandle_t ticker =
      create_service(call_tick_hook, "tick hook", VOLE_FREERTOS_TICK_STACK_WORDS, 0, config().tick_memory);
  if (ticker == nullptr) return false;
  const Lock lock;
  set_priority(*ticker->thread, UINT8_MAX);
  return true;
}

}  // namespace

Task& current_task() {
  Executor& thread = this_executor();
  Task*& entry = tasks[thread.index];
  if (entry != nullptr && entry->thread == &thread) return *entry;
  Task* task = &main_task;
  if (&thread != &main_executor) task = config().dynamic_allocation ? create<Task>() : nullptr;
  if (task == nullptr) fatal("out of memory");
  task->is_static = task == &main_task;
  task->thread = &thread;
  task->name = no_name;
  const Lock lock;
  entry = task;
  return *task;
}

bool static_stack_suffices(uint32_t words) {
  constexpr size_t least_for_frames = 256;
  return words * sizeof(StackType_t) >= least_stack_reserve() + stack_top_bytes() + least_for_frames;
}

bool is_before_start() { return vole_uses_scheduler_start && idle_task == nullptr; }

// Another core could not tell whether the task has left its stack yet.
void bury_tasks() {
  while (first_unburied != nullptr && this_core() == 0) {
    const StopBan ban;
    Task* task = nullptr;
    {
      const Lock lock;
      task = first_unburied;
      if (task == nullptr) return;
      first_unburied = static_cast<Task*>(task->next);
    }
    free_memory(*task);
  }
}

TaskHandle_t create_service(TaskFunction_t function, const char* name, uint32_t stack_words,
                            UBaseType_t priority, StackType_t* memory) {
  if (config().dynamic_allocation) {
    TaskHandle_t task = nullptr;
    xTaskCreate(function, name, stack_words, nullptr, priority, &task);
    return task;
  }
  const size_t record_words = (sizeof(StaticTask_t::record) + config().name_bytes + 3) / sizeof(StackType_t);
  return vole_task_create_static(function, name, service_words() + stack_words - record_words, nullptr,
                                 priority, memory + record_words, reinterpret_cast<StaticTask_t*>(memory),
                                 config().name_bytes, nullptr);
}

}  // namespace vole::freertos

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

// The kernel calls this on the interrupt stack, before it reports the overflow.
extern "C" void vole_on_stack_overflow(const char* bottom) {
  static bool called = false;
  const Executor& thread = this_executor();
  Task* task = tasks[thread.index];
  if (config().overflow_hook == nullptr || called || bottom == interrupt_stack_limit() || task == nullptr ||
      task->thread != &thread)
    return;
  called = true;
  mask_interrupts();
  config().overflow_hook(task, task->name);
}

BaseType_t xTaskCreate(TaskFunction_t function, const char* name, uint32_t stack_words, void* argument,
                       UBaseType_t priority, TaskHandle_t* created) {
  const StopBan ban;
  auto* task = create<CreatedTask>(config().name_bytes);
  if (task == nullptr) return errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
  task->thread = &task->executor;
  if (give_heap_stack(*task, stack_words) &&
      start_task(*task, function, name, config().name_bytes, argument, priority, created))
    return pdPASS;
  free_memory(*task);
  return errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
}

BaseType_t vole_task_replace_stack(TaskHandle_t task, uint32_t words) {
  return give_heap_stack(*static_cast<CreatedTask*>(task), words) ? pdPASS : pdFAIL;
}

TaskHandle_t vole_task_create_static(TaskFunction_t function, const char* name, uint32_t stack_words,
                                     void* argument, UBaseType_t priority, StackType_t* stack,
                                     StaticTask_t* buffer, size_t name_bytes,
                                     BaseType_t (*replace_stack)(TaskHandle_t, uint32_t)) {
  if (!expect(stack != nullptr && buffer != nullptr)) return nullptr;
  const StopBan ban;
  outwait_collection();
  auto* task = create_in<CreatedTask>(buffer);
  task->thread = &task->executor;
  if (static_stack_suffices(stack_words)) {
    set_stack(*task, stack, stack_words * sizeof(StackType_t));
    task->executor.stack_limit = task->executor.stack_bottom + least_stack_reserve();
  } else if (replace_stack == nullptr) {
    fatal("a static task's stack has no room for the kernel's reserve: make it larger");
  } else if (replace_stack(task, stack_words) != pdPASS) {
    return nullptr;
  }
  if (start_task(*task, function, name, name_bytes, argument, priority, nullptr)) return task;
  free_memory(*task);
  return nullptr;
}

// Once this returns, no timer, line or transfer points to the task's memory.
void vTaskDelete(TaskHandle_t handle) {
  Task& task = task_or_current(handle);
  Executor& thread = *task.thread;
  vole_uses_stopping = true;
  if (&thread == &this_executor()) end_this_task(task);
  if (two_cores() && thread.core != this_core()) fatal("a task cannot be deleted from the other core");
  const StopBan ban;
  // The task may have to run to let go of something. Even so, no other may run in a critical section.
  const bool is_critical = in_critical_section();
  if (is_critical) forbid_preemption();
  const bool stopped = stop_for_good(thread);
  if (is_critical) allow_preemption();
  if (!stopped) return;
  refuse_if_it_has_guests(thread);
  // Every other kind of wait is FreeRTOS's, or has been cancelled by now.
  if (!task.waiting &&
      ((thread.state & Executor::asleep) != 0 || !thread.ready_tasks.empty() || thread.in_job))
    fatal("a task that waits for Go's channels or locks, or runs C++ tasks, cannot be deleted");
  {
    const Lock lock;
    leave_line(task);
    tasks[thread.index] = nullptr;
  }
  task.timeout.cancel();
  forget_critical_section(thread);
  end_thread(thread);
  if (task.is_static) outwait_collection();
  free_memory(task);
}

void vTaskSuspend(TaskHandle_t handle) {
  vole_uses_stopping = true;
  Task& task = task_or_current(handle);
  const Lock lock;
  if (task.waiting) {
    leave_line(task);
    if (!task.outlasts_suspension) {
      task.aborted = true;
      task.timeout.cancel();
    }
    // When it is resumed, it looks again.
    wake_locked(task.thread->blocker);
  }
  request_suspension(*task.thread);
}

BaseType_t xTaskResumeFromISR(TaskHandle_t task) {
  if (!expect(task != nullptr)) return pdFALSE;
  Executor& thread = *task->thread;
  const Lock lock;
  if (!cancel_suspension(thread)) return pdFALSE;
  if (task->held) set_suspended(thread, true);
  return !task->held && thread.priority > this_executor().priority ? pdTRUE : pdFALSE;
}

void vTaskResume(TaskHandle_t task) { xTaskResumeFromISR(task); }

// The caller becomes the idle task.
void vTaskStartScheduler() {
  vole_uses_scheduler_start = true;
  start_slicing_once();
  if (!expect(start_services())) return;
  if (vole_freertos_starting != nullptr) vole_freertos_starting();
  Task& task = current_task();
  task.name = const_cast<char*>(config().idle_name);
  forbid_preemption();
  {
    const Lock lock;
    start_ticks();
    idle_task = &task;
    set_priority(*task.thread, tskIDLE_PRIORITY);
  }
  for_each_task([](Task& each) {
    if (each.held && each.thread->stop_request == Stop::none) set_suspended(*each.thread, false);
    each.held = false;
  });
  allow_preemption();
  // Programs mask interrupts until here, so that no handler calls the API too early.
  vPortUnmaskInterrupts();
  run_idle_task();
}

BaseType_t xTaskGetSchedulerState() {
  if (is_before_start()) return taskSCHEDULER_NOT_STARTED;
  return preemption_forbidden() ? taskSCHEDULER_SUSPENDED : taskSCHEDULER_RUNNING;
}

void vTaskSuspendAll() { forbid_preemption(); }

BaseType_t xTaskResumeAll() {
  if (expect(preemption_forbidden())) allow_preemption();
  return pdFALSE;
}

TaskHandle_t xTaskGetCurrentTaskHandle() { return &current_task(); }
TaskHandle_t xTaskGetIdleTaskHandle() { return idle_task; }
char* pcTaskGetName(TaskHandle_t task) { return task_or_current(task).name; }

// Names are compared as far as they are kept.
TaskHandle_t xTaskGetHandle(const char* name) {
  TaskHandle_t found = nullptr;
  for_each_task([&](Task& task) {
    if (found == nullptr && __builtin_strncmp(task.name, name, config().name_bytes - 1) == 0) found = &task;
  });
  return found;
}

void vTaskSetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index, void* value) {
  if (index >= 0 && index < VOLE_FREERTOS_LOCAL_POINTERS) task_or_current(task).local_pointers[index] = value;
}

void* pvTaskGetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index) {
  return index >= 0 && index < VOLE_FREERTOS_LOCAL_POINTERS ? task_or_current(task).local_pointers[index]
                                                            : nullptr;
}

// A deleted task's memory may be in other use, so the handle is only compared.
eTaskState eTaskGetState(TaskHandle_t handle) {
  eTaskState state = eDeleted;
  for_each_task([&](const Task& task) {
    const Executor& thread = *task.thread;
    if (&task != handle || thread.stop_request == Stop::end) return;
    if (&thread == &this_executor()) {
      state = eRunning;
    } else if (thread.stop_request == Stop::suspend) {
      state = eSuspended;
    } else {
      state = (thread.state & Executor::asleep) != 0 && &task != idle_task ? eBlocked : eReady;
    }
  });
  return state;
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
  return inherited_priority(task != nullptr ? task->thread->index : this_thread_index());
}

UBaseType_t uxTaskBasePriorityGet(TaskHandle_t task) { return task_or_current(task).thread->priority; }

void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority) {
  Executor& thread = *task_or_current(task).thread;
  const uint8_t allowed = allowed_priority(priority);
  const Lock lock;
  set_priority(thread, allowed);
}
