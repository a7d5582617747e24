// FreeRTOS semaphores and mutexes, which are queues of empty items.
#pragma once

#include "queue.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef QueueHandle_t SemaphoreHandle_t;

VOLE_FREERTOS_ALLOCATES SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial);
VOLE_FREERTOS_ALLOCATES SemaphoreHandle_t xSemaphoreCreateMutex(void);
SemaphoreHandle_t xSemaphoreCreateCountingStatic(UBaseType_t most, UBaseType_t initial,
                                                 StaticSemaphore_t* buffer);
SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t* buffer);
BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t ticks);
BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex);
TaskHandle_t xSemaphoreGetMutexHolder(SemaphoreHandle_t mutex);

#define xSemaphoreCreateBinary() xSemaphoreCreateCounting(1, 0)
#define vSemaphoreCreateBinary(semaphore) ((semaphore) = xSemaphoreCreateCounting(1, 1))
#define xSemaphoreCreateRecursiveMutex xSemaphoreCreateMutex
#define xSemaphoreCreateBinaryStatic(buffer) xSemaphoreCreateCountingStatic(1, 0, buffer)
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
