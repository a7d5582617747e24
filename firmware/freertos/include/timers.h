// FreeRTOS software timers.
#pragma once

#include "task.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef struct VoleFreeRtosTimer* TimerHandle_t;
typedef void (*TimerCallbackFunction_t)(TimerHandle_t);
typedef void (*PendedFunction_t)(void*, uint32_t);

typedef enum {
  vole_timer_start,
  vole_timer_stop,
  vole_timer_change_period,
  vole_timer_delete
} VoleTimerCommand;

TimerHandle_t xTimerCreateStatic(const char* name, TickType_t period, BaseType_t repeats, void* id,
                                 TimerCallbackFunction_t callback, StaticTimer_t* buffer);
VOLE_FREERTOS_ALLOCATES TimerHandle_t xTimerCreate(const char* name, TickType_t period, BaseType_t repeats,
                                                   void* id, TimerCallbackFunction_t callback);
BaseType_t vole_timer_command(TimerHandle_t timer, VoleTimerCommand command, TickType_t period,
                              TickType_t ticks, BaseType_t* woken);
BaseType_t vole_timer_pend(PendedFunction_t function, void* first, uint32_t second, TickType_t ticks,
                           BaseType_t* woken);
BaseType_t xTimerIsTimerActive(TimerHandle_t timer);
void* pvTimerGetTimerID(TimerHandle_t timer);
void vTimerSetTimerID(TimerHandle_t timer, void* id);
const char* pcTimerGetName(TimerHandle_t timer);
TickType_t xTimerGetPeriod(TimerHandle_t timer);
TickType_t xTimerGetExpiryTime(TimerHandle_t timer);
BaseType_t xTimerGetReloadMode(TimerHandle_t timer);
void vTimerSetReloadMode(TimerHandle_t timer, BaseType_t repeats);
TaskHandle_t xTimerGetTimerDaemonTaskHandle(void);

#define xTimerStart(timer, ticks) vole_timer_command(timer, vole_timer_start, 0, ticks, NULL)
#define xTimerStop(timer, ticks) vole_timer_command(timer, vole_timer_stop, 0, ticks, NULL)
#define xTimerDelete(timer, ticks) vole_timer_command(timer, vole_timer_delete, 0, ticks, NULL)
#define xTimerChangePeriod(timer, period, ticks) \
  vole_timer_command(timer, vole_timer_change_period, period, ticks, NULL)
#define xTimerStartFromISR(timer, woken) vole_timer_command(timer, vole_timer_start, 0, 0, woken)
#define xTimerStopFromISR(timer, woken) vole_timer_command(timer, vole_timer_stop, 0, 0, woken)
#define xTimerChangePeriodFromISR(timer, period, woken) \
  vole_timer_command(timer, vole_timer_change_period, period, 0, woken)
#define xTimerReset xTimerStart
#define xTimerResetFromISR xTimerStartFromISR
#define xTimerPendFunctionCall(function, first, second, ticks) \
  vole_timer_pend(function, first, second, ticks, NULL)
#define xTimerPendFunctionCallFromISR(function, first, second, woken) \
  vole_timer_pend(function, first, second, 0, woken)
#define uxTimerGetReloadMode(timer) ((UBaseType_t)xTimerGetReloadMode(timer))

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming,modernize-*,performance-enum-size)
