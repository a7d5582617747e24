// FreeRTOS event groups.
#pragma once

#include "timers.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef struct VoleFreeRtosEvents* EventGroupHandle_t;
typedef TickType_t EventBits_t;

VOLE_FREERTOS_ALLOCATES EventGroupHandle_t xEventGroupCreate(void);
EventGroupHandle_t xEventGroupCreateStatic(StaticEventGroup_t* buffer);
void vEventGroupDelete(EventGroupHandle_t group);
EventBits_t xEventGroupSetBits(EventGroupHandle_t group, EventBits_t bits);
BaseType_t xEventGroupSetBitsFromISR(EventGroupHandle_t group, EventBits_t bits, BaseType_t* woken);
EventBits_t xEventGroupClearBits(EventGroupHandle_t group, EventBits_t bits);
EventBits_t xEventGroupWaitBits(EventGroupHandle_t group, EventBits_t bits, BaseType_t clear_on_exit,
                                BaseType_t wait_for_all, TickType_t ticks);
EventBits_t xEventGroupSync(EventGroupHandle_t group, EventBits_t set, EventBits_t bits, TickType_t ticks);

#define xEventGroupGetBits(group) xEventGroupClearBits(group, 0)
#define xEventGroupGetBitsFromISR xEventGroupGetBits
#define xEventGroupClearBitsFromISR(group, bits) (xEventGroupClearBits(group, bits), pdPASS)

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming,modernize-*,performance-enum-size)
