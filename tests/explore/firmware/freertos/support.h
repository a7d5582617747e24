// What the FreeRTOS scenarios share. Main and the intrusions' threads become tasks when they first need to.
#pragma once

#include "../harness.h"
#include "FreeRTOS.h"
#include "event_groups.h"
#include "semphr.h"
#include "task.h"
#include "timers.h"

namespace vole::explore {

inline const TickType_t beat_ticks = pdMS_TO_TICKS(beat_milliseconds);

// The task is more urgent than main and less so than the intrusions.
inline TaskHandle_t start_task(TaskFunction_t function, UBaseType_t priority = 1) {
  TaskHandle_t task = nullptr;
  expect(xTaskCreate(function, "scenario", 256, nullptr, priority, &task) == pdPASS, "a task was not made");
  return task;
}

inline void give(SemaphoreHandle_t semaphore) {
  in_interrupt() ? xSemaphoreGiveFromISR(semaphore, nullptr) : xSemaphoreGive(semaphore);
}

inline void send(QueueHandle_t queue, uint32_t value) {
  if (!in_interrupt()) {
    xQueueSend(queue, &value, portMAX_DELAY);
  } else if (xQueueSendFromISR(queue, &value, nullptr) != pdPASS) {
    retry();
  }
}

// Gives 0 if there is none in time.
inline uint32_t receive(QueueHandle_t queue, TickType_t ticks) {
  uint32_t value = 0;
  in_interrupt() ? xQueueReceiveFromISR(queue, &value, nullptr) : xQueueReceive(queue, &value, ticks);
  return value;
}

inline void set_bits(EventGroupHandle_t group, EventBits_t bits) {
  in_interrupt() ? xEventGroupSetBitsFromISR(group, bits, nullptr) : xEventGroupSetBits(group, bits);
}

inline void notify(TaskHandle_t task) {
  in_interrupt() ? vTaskNotifyGiveFromISR(task, nullptr) : static_cast<void>(xTaskNotifyGive(task));
}

}  // namespace vole::explore
