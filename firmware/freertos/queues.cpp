// Queues, and the semaphores and mutexes that are queues of empty items.
#include "freertos/layer.h"

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

struct VoleFreeRtosQueue {
  WaitList senders;
  WaitList receivers;
  uint8_t* storage = nullptr;
  UBaseType_t length = 0;
  UBaseType_t item_bytes = 0;
  UBaseType_t first = 0;
  UBaseType_t count = 0;

  bool is_static = false;
  bool is_mutex = false;
  uint8_t holder_thread = 0;
  Task* holder = nullptr;
  UBaseType_t nesting = 0;

  uint8_t* item(UBaseType_t position) const {
    position += first;
    return storage + (position < length ? position : position - length) * item_bytes;
  }
};

namespace {

QueueHandle_t set_up(QueueHandle_t queue, UBaseType_t length, UBaseType_t item_bytes, uint8_t* storage) {
  queue->length = length;
  queue->item_bytes = item_bytes;
  queue->storage = storage;
  return queue;
}

SemaphoreHandle_t with_count(SemaphoreHandle_t semaphore, UBaseType_t count) {
  if (semaphore != nullptr) semaphore->count = count;
  return semaphore;
}

SemaphoreHandle_t as_mutex(SemaphoreHandle_t semaphore) {
  if (semaphore != nullptr) semaphore->is_mutex = true;
  return semaphore;
}

}  // namespace

QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t item_bytes) {
  size_t bytes = 0;
  if (!expect(length != 0 && !__builtin_mul_overflow(length, item_bytes, &bytes))) return nullptr;
  auto* queue = create<VoleFreeRtosQueue>(bytes);
  return queue == nullptr ? nullptr
                          : set_up(queue, length, item_bytes, reinterpret_cast<uint8_t*>(queue + 1));
}

QueueHandle_t xQueueCreateStatic(UBaseType_t length, UBaseType_t item_bytes, uint8_t* storage,
                                 StaticQueue_t* buffer) {
  if (!expect(length != 0 && buffer != nullptr && (storage != nullptr || item_bytes == 0))) return nullptr;
  return set_up(create_in<VoleFreeRtosQueue>(buffer), length, item_bytes, storage);
}

// Programs do delete a queue first, and then the task that waits for it.
void vQueueDelete(QueueHandle_t queue) {
  if (!expect(queue != nullptr)) return;
  forget_lines(queue->senders, queue->receivers);
  destroy(queue);
}

BaseType_t xQueueReset(QueueHandle_t queue) {
  const Lock lock;
  queue->count = 0;
  wake_most_urgent(queue->senders, nullptr);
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
  expect(queue != nullptr && (place != vole_queue_overwrite || queue->length == 1));
  const auto attempt = [&] {
    if (place == vole_queue_overwrite) queue->count = 0;
    if (queue->count == queue->length) return false;
    if (place == vole_queue_front) queue->first = (queue->first == 0 ? queue->length : queue->first) - 1;
    if (queue->item_bytes != 0)
      __builtin_memcpy(queue->item(place == vole_queue_front ? 0 : queue->count), item, queue->item_bytes);
    ++queue->count;
    queue->holder = nullptr;
    // Until it has taken the mutex, the other waiters are waiting for the heir.
    if (const Task* heir = wake_most_urgent(queue->receivers, woken))
      queue->holder_thread = heir->thread->index;
    return true;
  };
  return wait({.line = &queue->senders, .outlasts_suspension = true}, ticks, attempt) ? pdPASS
                                                                                      : errQUEUE_FULL;
}

BaseType_t vole_queue_receive(QueueHandle_t queue, void* item, BaseType_t peek, TickType_t ticks,
                              BaseType_t* woken) {
  expect(queue != nullptr);
  Task* taker = queue->is_mutex ? &current_task() : nullptr;
  const auto attempt = [&] {
    if (queue->count == 0) return false;
    if (queue->item_bytes != 0) __builtin_memcpy(item, queue->item(0), queue->item_bytes);
    if (peek != pdFALSE) {
      wake_most_urgent(queue->receivers, woken);
      return true;
    }
    --queue->count;
    if (++queue->first == queue->length) queue->first = 0;
    queue->holder = taker;
    queue->holder_thread = this_thread_index();
    wake_most_urgent(queue->senders, woken);
    return true;
  };
  const Wait how{.line = &queue->receivers,
                 .owner = queue->is_mutex ? &queue->holder_thread : nullptr,
                 .outlasts_suspension = true};
  return wait(how, ticks, attempt) ? pdPASS : errQUEUE_EMPTY;
}

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial) {
  return expect(initial <= most) ? with_count(xQueueCreate(most, 0), initial) : nullptr;
}

SemaphoreHandle_t xSemaphoreCreateCountingStatic(UBaseType_t most, UBaseType_t initial,
                                                 StaticSemaphore_t* buffer) {
  return expect(initial <= most) ? with_count(xQueueCreateStatic(most, 0, nullptr, buffer), initial)
                                 : nullptr;
}

SemaphoreHandle_t xSemaphoreCreateMutex() { return as_mutex(xSemaphoreCreateCounting(1, 1)); }

SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t* buffer) {
  return as_mutex(xSemaphoreCreateCountingStatic(1, 1, buffer));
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
