// FreeRTOS's queues, semaphores, notifications, event groups and timers, between tasks that stay alive.
#include <atomic>

#include "support.h"

namespace vole::explore {
namespace {

const Scenario queue_receive("freertos/queue-receive", 1, [] {
  QueueHandle_t queue = xQueueCreate(1, sizeof(uint32_t));
  uint32_t sum = 0;
  race([&] { sum = receive(queue, portMAX_DELAY) + receive(queue, 500 * beat_ticks); },
       {anywhere([&] { send(queue, 1); }), anywhere([&] { send(queue, 10); })});
  expect(sum == 11 && uxQueueMessagesWaiting(queue) == 0, "a value was lost, or came twice");
});

// A value that comes as the first waiter's time runs out must reach one of the two.
const Scenario queue_timeout("freertos/queue-timeout", 1, [] {
  QueueHandle_t queue = xQueueCreate(1, sizeof(uint32_t));
  uint32_t got = 0;
  race_timed([&] { got = receive(queue, portMAX_DELAY); }, {threaded([&] {
                                                              if (receive(queue, beat_ticks) != 0)
                                                                send(queue, 1);
                                                            }),
                                                            anywhere([&] { send(queue, 1); })});
  expect(got == 1 && uxQueueMessagesWaiting(queue) == 0, "a value was lost, or came twice");
});

const Scenario mutexes("freertos/mutex", 1, [] {
  SemaphoreHandle_t mutex = xSemaphoreCreateRecursiveMutex();
  volatile uint32_t count = 0;
  const auto add = [&] {
    xSemaphoreTakeRecursive(mutex, portMAX_DELAY);
    xSemaphoreTakeRecursive(mutex, 0);
    count = count + 1;
    xSemaphoreGiveRecursive(mutex);
    xSemaphoreGiveRecursive(mutex);
  };
  race(add, {threaded(add), threaded(add)});
  expect(count == 3 && xSemaphoreGetMutexHolder(mutex) == nullptr, "a mutex did not exclude");
  expect(uxTaskPriorityGet(nullptr) == 0, "a lent priority stayed");
});

const Scenario notifications("freertos/notify", 1, [] {
  TaskHandle_t self = xTaskGetCurrentTaskHandle();
  uint32_t taken = 0;
  race_timed([&] { taken = ulTaskNotifyTake(pdFALSE, beat_ticks) != 0 ? 1 : 0; },
             {anywhere([&] { notify(self); }), anywhere([&] { notify(self); })});
  expect(taken + ulTaskNotifyTake(pdTRUE, 0) == 2, "a notification was lost, or came twice");
});

const Scenario event_groups("freertos/event-group", 1, [] {
  EventGroupHandle_t group = xEventGroupCreate();
  EventBits_t got = 0;
  race([&] { got = xEventGroupWaitBits(group, 3, pdTRUE, pdTRUE, portMAX_DELAY); },
       {anywhere([&] { set_bits(group, 1); }), anywhere([&] { set_bits(group, 2); })});
  expect(got == 3 && xEventGroupGetBits(group) == 0, "an event was lost, or stayed");
});

const Scenario software_timers("freertos/timer", 1, [] {
  static std::atomic<int> calls;
  TimerHandle_t timer =
      xTimerCreate("scenario", beat_ticks, pdFALSE, nullptr, [](TimerHandle_t) { ++calls; });
  xTimerStop(timer, 0);
  race_timed(
      [&] { xTimerStart(timer, 0); },
      {anywhere([&] { in_interrupt() ? xTimerResetFromISR(timer, nullptr) : xTimerReset(timer, 0); })});
  vTaskDelay(2 * beat_ticks);
  expect(calls >= 1 && calls <= 2 && xTimerIsTimerActive(timer) == pdFALSE,
         "a timer did not fire once a start");
});

const Scenario exclusion("freertos/critical-section", 2, [] {
  volatile uint32_t count = 0;
  const auto add = [&] {
    if (variant == 0) {
      taskENTER_CRITICAL();
      count = count + 1;
      taskEXIT_CRITICAL();
    } else {
      vTaskSuspendAll();
      count = count + 1;
      xTaskResumeAll();
    }
  };
  race(add, {threaded(add), threaded(add)});
  expect(count == 3, "a critical section did not exclude");
});

const Scenario short_lives("freertos/create-and-delete-self", 1, [] {
  static SemaphoreHandle_t ended;
  ended = xSemaphoreCreateCounting(3, 0);
  const auto create = [] {
    start_task([](void* /*unused*/) {
      give(ended);
      vTaskDelete(nullptr);
    });
  };
  race(create, {threaded(create)});
  for (int task = 0; task < 2; ++task) xSemaphoreTake(ended, portMAX_DELAY);
});

}  // namespace
}  // namespace vole::explore
