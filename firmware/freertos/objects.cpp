// What FreeRTOS tasks wait for: queues, semaphores, mutexes, notifications and event groups.
#include "freertos/layer.h"

using vole::Lock;
using vole::freertos::create;
using vole::freertos::current_task;
using vole::freertos::Task;
using vole::freertos::wait;
using vole::freertos::wake_first;

// The items follow.
struct VoleFreeRtosQueue {
  vole::WaitList senders;
  vole::WaitList receivers;
  UBaseType_t length = 0;
  UBaseType_t item_bytes = 0;
  UBaseType_t first = 0;
  UBaseType_t count = 0;

  bool is_mutex = false;
  uint8_t holder_thread = 0;
  Task* holder = nullptr;
  UBaseType_t nesting = 0;

  char* item(UBaseType_t position) {
    position += first;
    return reinterpret_cast<char*>(this + 1) +
           (position < length ? position : position - length) * item_bytes;
  }
};

QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t item_bytes) {
  size_t bytes = 0;
  if (length == 0 || __builtin_mul_overflow(length, item_bytes, &bytes)) return nullptr;
  auto* queue = create<VoleFreeRtosQueue>(bytes);
  if (queue == nullptr) return nullptr;
  queue->length = length;
  queue->item_bytes = item_bytes;
  return queue;
}

void vQueueDelete(QueueHandle_t queue) { vPortFree(queue); }

BaseType_t xQueueReset(QueueHandle_t queue) {
  const Lock lock;
  queue->count = 0;
  wake_first(queue->senders, nullptr);
  return pdPASS;
}

UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue) {
  const Lock lock;
  return queue->count;
}

UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue) {
  return queue->length - uxQueueMessagesWaiting(queue);
}

BaseType_t vole_queue_send(QueueHandle_t queue, const void* item, VoleQueuePlace place, TickType_t ticks,
                           BaseType_t* woken) {
  const auto attempt = [&] {
    if (place == vole_queue_overwrite) queue->count = 0;
    if (queue->count == queue->length) return false;
    if (place == vole_queue_front) queue->first = (queue->first == 0 ? queue->length : queue->first) - 1;
    if (queue->item_bytes != 0)
      __builtin_memcpy(queue->item(place == vole_queue_front ? 0 : queue->count), item, queue->item_bytes);
    ++queue->count;
    queue->holder = nullptr;
    wake_first(queue->receivers, woken);
    return true;
  };
  return wait(&queue->senders, ticks, attempt) ? pdPASS : errQUEUE_FULL;
}

BaseType_t vole_queue_receive(QueueHandle_t queue, void* item, BaseType_t peek, TickType_t ticks,
                              BaseType_t* woken) {
  Task* taker = queue->is_mutex ? &current_task() : nullptr;
  const auto attempt = [&] {
    if (queue->count == 0) return false;
    if (queue->item_bytes != 0) __builtin_memcpy(item, queue->item(0), queue->item_bytes);
    if (peek != pdFALSE) {
      wake_first(queue->receivers, woken);
      return true;
    }
    --queue->count;
    if (++queue->first == queue->length) queue->first = 0;
    queue->holder = taker;
    queue->holder_thread = vole::this_thread_index();
    wake_first(queue->senders, woken);
    return true;
  };
  return wait(&queue->receivers, ticks, attempt, queue->is_mutex ? &queue->holder_thread : nullptr)
             ? pdPASS
             : errQUEUE_EMPTY;
}

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial) {
  SemaphoreHandle_t semaphore = initial <= most ? xQueueCreate(most, 0) : nullptr;
  if (semaphore != nullptr) semaphore->count = initial;
  return semaphore;
}

SemaphoreHandle_t xSemaphoreCreateMutex() {
  SemaphoreHandle_t mutex = xSemaphoreCreateCounting(1, 1);
  if (mutex != nullptr) mutex->is_mutex = true;
  return mutex;
}

BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t ticks) {
  if (mutex->holder != &current_task() && xSemaphoreTake(mutex, ticks) != pdPASS) return pdFAIL;
  ++mutex->nesting;
  return pdPASS;
}

BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex) {
  if (mutex->holder != &current_task()) return pdFAIL;
  return --mutex->nesting == 0 ? xSemaphoreGive(mutex) : pdPASS;
}

TaskHandle_t xSemaphoreGetMutexHolder(SemaphoreHandle_t mutex) {
  const Lock lock;
  return mutex->holder;
}

namespace {

void check_index(UBaseType_t index) {
  if (index >= VOLE_FREERTOS_NOTIFICATIONS) vole::fatal("a task has no notification with that index");
}

}  // namespace

BaseType_t xTaskNotifyAndQueryIndexedFromISR(TaskHandle_t task, UBaseType_t index, uint32_t value,
                                             eNotifyAction action, uint32_t* previous, BaseType_t* woken) {
  check_index(index);
  const Lock lock;
  uint32_t& held = task->notified_values[index];
  if (previous != nullptr) *previous = held;
  if (action == eSetValueWithoutOverwrite && task->notified[index]) return pdFAIL;
  if (action == eSetBits) {
    held |= value;
  } else if (action == eIncrement) {
    ++held;
  } else if (action != eNoAction) {
    held = value;
  }
  task->notified[index] = true;
  wake_first(task->notification_waiter, woken);
  return pdPASS;
}

BaseType_t xTaskNotifyWaitIndexed(UBaseType_t index, uint32_t clear_on_entry, uint32_t clear_on_exit,
                                  uint32_t* value, TickType_t ticks) {
  check_index(index);
  Task& task = current_task();
  const auto attempt = [&] {
    uint32_t& held = task.notified_values[index];
    const bool notified = task.notified[index];
    if (!notified) held &= ~clear_on_entry;
    if (value != nullptr) *value = held;
    if (notified) held &= ~clear_on_exit;
    task.notified[index] = false;
    return notified;
  };
  return wait(&task.notification_waiter, ticks, attempt) ? pdTRUE : pdFALSE;
}

uint32_t ulTaskNotifyTakeIndexed(UBaseType_t index, BaseType_t clear, TickType_t ticks) {
  check_index(index);
  Task& task = current_task();
  uint32_t taken = 0;
  wait(&task.notification_waiter, ticks, [&] {
    taken = task.notified_values[index];
    task.notified[index] = false;
    if (taken != 0) task.notified_values[index] = clear != pdFALSE ? 0 : taken - 1;
    return taken != 0;
  });
  return taken;
}

BaseType_t xTaskNotifyStateClearIndexed(TaskHandle_t task, UBaseType_t index) {
  check_index(index);
  bool& notified = (task != nullptr ? *task : current_task()).notified[index];
  const Lock lock;
  const bool was = notified;
  notified = false;
  return was ? pdTRUE : pdFALSE;
}

uint32_t ulTaskNotifyValueClearIndexed(TaskHandle_t task, UBaseType_t index, uint32_t bits) {
  check_index(index);
  uint32_t& held = (task != nullptr ? *task : current_task()).notified_values[index];
  const Lock lock;
  const uint32_t before = held;
  held &= ~bits;
  return before;
}

struct VoleFreeRtosEvents {
  vole::WaitList waiters;
  EventBits_t bits = 0;
};

namespace {

bool satisfies(EventBits_t bits, const Task& task) {
  return task.wants_all ? (bits & task.wanted_bits) == task.wanted_bits : (bits & task.wanted_bits) != 0;
}

// Every waiter is judged by the same bits, before any of them clears some. Needs the lock.
void set_bits(VoleFreeRtosEvents& group, EventBits_t bits, BaseType_t* woken) {
  group.bits |= bits;
  const EventBits_t seen = group.bits;
  vole::WaitList remaining;
  while (!group.waiters.empty()) {
    auto& task = static_cast<Task&>(*group.waiters.first());
    if (!satisfies(seen, task)) {
      group.waiters.remove(task);
      remaining.add(task, vole::Waker(*task.task));
      continue;
    }
    task.granted = true;
    task.granted_bits = seen;
    if (task.clears_bits) group.bits &= ~task.wanted_bits;
    if (woken != nullptr && task.thread->priority > vole::this_executor().priority) *woken = pdTRUE;
    group.waiters.wake_first();
  }
  group.waiters = remaining;
}

// Sets `own_bits` in the same step as it joins the waiters, or finds that it need not.
EventBits_t wait_for_bits(VoleFreeRtosEvents& group, EventBits_t own_bits, EventBits_t wanted, bool clears,
                          bool all, TickType_t ticks) {
  Task& task = current_task();
  task.wanted_bits = wanted;
  task.wants_all = all;
  task.clears_bits = clears;
  task.granted = false;
  wait(&group.waiters, ticks, [&] {
    if (task.granted) return true;
    task.granted_bits = group.bits | own_bits;
    const bool satisfied = satisfies(task.granted_bits, task);
    if (!satisfied && ticks != 0 && !task.waiting) return false;
    if (own_bits != 0) set_bits(group, own_bits, nullptr);
    own_bits = 0;
    if (satisfied && clears) group.bits &= ~wanted;
    return satisfied;
  });
  return task.granted_bits;
}

}  // namespace

EventGroupHandle_t xEventGroupCreate() { return create<VoleFreeRtosEvents>(); }

void vEventGroupDelete(EventGroupHandle_t group) {
  const Lock lock;
  while (!group->waiters.empty()) {
    auto& task = static_cast<Task&>(*group->waiters.first());
    task.granted = true;
    task.granted_bits = 0;
    task.list = nullptr;
    group->waiters.wake_first();
  }
  vPortFree(group);
}

EventBits_t xEventGroupSetBits(EventGroupHandle_t group, EventBits_t bits) {
  xEventGroupSetBitsFromISR(group, bits, nullptr);
  return xEventGroupGetBits(group);
}

BaseType_t xEventGroupSetBitsFromISR(EventGroupHandle_t group, EventBits_t bits, BaseType_t* woken) {
  const Lock lock;
  set_bits(*group, bits, woken);
  return pdPASS;
}

EventBits_t xEventGroupClearBits(EventGroupHandle_t group, EventBits_t bits) {
  const Lock lock;
  const EventBits_t before = group->bits;
  group->bits &= ~bits;
  return before;
}

EventBits_t xEventGroupWaitBits(EventGroupHandle_t group, EventBits_t bits, BaseType_t clear_on_exit,
                                BaseType_t wait_for_all, TickType_t ticks) {
  return wait_for_bits(*group, 0, bits, clear_on_exit != pdFALSE, wait_for_all != pdFALSE, ticks);
}

EventBits_t xEventGroupSync(EventGroupHandle_t group, EventBits_t set, EventBits_t bits, TickType_t ticks) {
  return wait_for_bits(*group, set, bits, true, true, ticks);
}
