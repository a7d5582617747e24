// FreeRTOS semaphores and mutexes, which are queues of empty items.
#pragma once

#include "queue.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef QueueHandle_t SemaphoreHandle_t;

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial);
SemaphoreHandle_t xSemaphoreCreateMutex(void);
BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t ticks);
BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex);
TaskHandle_t xSemaphoreGetMutexHolder(SemaphoreHandle_t mutex);

#define xSemaphoreCreateBinary() xSemaphoreCreateCounting(1, 0)
#define vSemaphoreCreateBinary(semaphore) ((semaphore) = xSemaphoreCreateCounting(1, 1))
#define xSemaphoreCreateRecursiveMutex xSemaphoreCreateMutex
#define xSemaphoreCreateBinaryStatic(buffer) ((void)(buffer), xSemaphoreCreateBinary())
#define xSemaphoreCreateCountingStatic(most, initial, buffer) \
  ((void)(buffer), xSemaphoreCreateCounting(most, initial))
#define xSemaphoreCreateMutexStatic(buffer) ((void)(buffer), xSemaphoreCreateMutex())
#define xSemaphoreCreateRecursiveMutexStatic xSemaphoreCreateMutexStatic
#define vSemaphoreDelete vQueueDelete
#define xSemaphoreTake(semaphore, ticks) xQueueReceive(semaphore, NULL, ticks)
#define xSemaphoreGive(semaphore) xQueueSend(semaphore, NULL, 0)
#define xSemaphoreTakeFromISR(semaphore, woken) xQueueReceiveFromISR(semaphore, NULL, woken)
#define xSemaphoreGiveFromISR(semaphore, woken) xQueueSendFromISR(semaphore, NULL, woken)
#define xSemaphoreGetMutexHolderFromISR xSemaphoreGetMutexHolder
#define uxSemaphoreGetCount uxQueueMessagesWaiting
#define uxSemaphoreGetCountFromISR uxQueueMessagesWaiting

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming,modernize-*,performance-enum-size)
