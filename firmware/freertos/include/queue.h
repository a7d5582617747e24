// FreeRTOS queues.
#pragma once

#include "task.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef struct VoleFreeRtosQueue* QueueHandle_t;

typedef enum { vole_queue_back, vole_queue_front, vole_queue_overwrite } VoleQueuePlace;

VOLE_FREERTOS_ALLOCATES QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t item_bytes);
QueueHandle_t xQueueCreateStatic(UBaseType_t length, UBaseType_t item_bytes, uint8_t* storage,
                                 StaticQueue_t* buffer);
void vQueueDelete(QueueHandle_t queue);
BaseType_t xQueueReset(QueueHandle_t queue);
UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue);
UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue);
BaseType_t vole_queue_send(QueueHandle_t queue, const void* item, VoleQueuePlace place, TickType_t ticks,
                           BaseType_t* woken);
BaseType_t vole_queue_receive(QueueHandle_t queue, void* item, BaseType_t peek, TickType_t ticks,
                              BaseType_t* woken);

#define xQueueSendToBack(queue, item, ticks) vole_queue_send(queue, item, vole_queue_back, ticks, NULL)
#define xQueueSendToFront(queue, item, ticks) vole_queue_send(queue, item, vole_queue_front, ticks, NULL)
#define xQueueOverwrite(queue, item) vole_queue_send(queue, item, vole_queue_overwrite, 0, NULL)
#define xQueueSendToBackFromISR(queue, item, woken) vole_queue_send(queue, item, vole_queue_back, 0, woken)
#define xQueueSendToFrontFromISR(queue, item, woken) vole_queue_send(queue, item, vole_queue_front, 0, woken)
#define xQueueOverwriteFromISR(queue, item, woken) \
  vole_queue_send(queue, item, vole_queue_overwrite, 0, woken)
#define xQueueSend xQueueSendToBack
#define xQueueSendFromISR xQueueSendToBackFromISR
#define xQueueReceive(queue, item, ticks) vole_queue_receive(queue, item, pdFALSE, ticks, NULL)
#define xQueuePeek(queue, item, ticks) vole_queue_receive(queue, item, pdTRUE, ticks, NULL)
#define xQueueReceiveFromISR(queue, item, woken) vole_queue_receive(queue, item, pdFALSE, 0, woken)
#define xQueuePeekFromISR(queue, item) xQueuePeek(queue, item, 0)
#define uxQueueMessagesWaitingFromISR uxQueueMessagesWaiting
#define xQueueIsQueueEmptyFromISR(queue) ((BaseType_t)(uxQueueMessagesWaiting(queue) == 0))
#define xQueueIsQueueFullFromISR(queue) ((BaseType_t)(uxQueueSpacesAvailable(queue) == 0))
// The registry serves only debuggers that know FreeRTOS's own structures.
#define vQueueAddToRegistry(queue, name) ((void)(queue), (void)(name))
#define vQueueUnregisterQueue(queue) ((void)(queue))

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming,modernize-*,performance-enum-size)
