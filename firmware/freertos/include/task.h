// FreeRTOS tasks, delays and notifications.
#pragma once

#include "FreeRTOS.h"

// NOLINTBEGIN(readability-identifier-naming,modernize-*,performance-enum-size): C, with the API's names.
#ifdef __cplusplus
extern "C" {
#endif

typedef struct VoleFreeRtosTask* TaskHandle_t;
typedef void (*TaskFunction_t)(void*);
typedef enum { eRunning, eReady, eBlocked, eSuspended, eDeleted, eInvalid } eTaskState;
typedef enum {
  eNoAction,
  eSetBits,
  eIncrement,
  eSetValueWithOverwrite,
  eSetValueWithoutOverwrite
} eNotifyAction;
typedef struct {
  TickType_t start;
} TimeOut_t;

#define tskIDLE_PRIORITY ((UBaseType_t)0)
#define tskDEFAULT_INDEX_TO_NOTIFY 0
#define taskSCHEDULER_SUSPENDED ((BaseType_t)0)
#define taskSCHEDULER_NOT_STARTED ((BaseType_t)1)
#define taskSCHEDULER_RUNNING ((BaseType_t)2)
#define taskYIELD() portYIELD()
#define taskENTER_CRITICAL() portENTER_CRITICAL()
#define taskEXIT_CRITICAL() portEXIT_CRITICAL()
#define taskENTER_CRITICAL_FROM_ISR() portSET_INTERRUPT_MASK_FROM_ISR()
#define taskEXIT_CRITICAL_FROM_ISR(state) portCLEAR_INTERRUPT_MASK_FROM_ISR(state)
#define taskDISABLE_INTERRUPTS() portDISABLE_INTERRUPTS()
#define taskENABLE_INTERRUPTS() portENABLE_INTERRUPTS()

VOLE_FREERTOS_ALLOCATES BaseType_t xTaskCreate(TaskFunction_t function, const char* name,
                                               uint32_t stack_words, void* argument, UBaseType_t priority,
                                               TaskHandle_t* created);
BaseType_t vole_task_replace_stack(TaskHandle_t task, uint32_t words);
TaskHandle_t vole_task_create_static(TaskFunction_t function, const char* name, uint32_t stack_words,
                                     void* argument, UBaseType_t priority, StackType_t* stack,
                                     StaticTask_t* buffer, size_t name_bytes,
                                     BaseType_t (*replace_stack)(TaskHandle_t, uint32_t));

// A stack that is too small for the kernel's reserve is replaced by one from the heap. Only the linker knows
// the reserve, so a stack that is plainly large enough leaves out that way here, and with it the heap.
static inline __attribute__((always_inline, unused)) TaskHandle_t
xTaskCreateStatic(TaskFunction_t function, const char* name, uint32_t stack_words, void* argument,
                  UBaseType_t priority, StackType_t* stack, StaticTask_t* buffer) {
  return vole_task_create_static(
      function, name, stack_words, argument, priority, stack, buffer, sizeof buffer->name,
      stack_words >= 512 && !configSUPPORT_DYNAMIC_ALLOCATION ? NULL : vole_task_replace_stack);
}

void vTaskDelete(TaskHandle_t task);
void vTaskStartScheduler(void);
BaseType_t xTaskGetSchedulerState(void);
void vTaskSuspendAll(void);
BaseType_t xTaskResumeAll(void);

TaskHandle_t xTaskGetCurrentTaskHandle(void);
TaskHandle_t xTaskGetIdleTaskHandle(void);
TaskHandle_t xTaskGetHandle(const char* name);
char* pcTaskGetName(TaskHandle_t task);
eTaskState eTaskGetState(TaskHandle_t task);
UBaseType_t uxTaskGetNumberOfTasks(void);
UBaseType_t uxTaskGetStackHighWaterMark(TaskHandle_t task);
UBaseType_t uxTaskPriorityGet(TaskHandle_t task);
UBaseType_t uxTaskBasePriorityGet(TaskHandle_t task);
void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority);
void vTaskSuspend(TaskHandle_t task);
void vTaskResume(TaskHandle_t task);
BaseType_t xTaskResumeFromISR(TaskHandle_t task);
void vTaskSetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index, void* value);
void* pvTaskGetThreadLocalStoragePointer(TaskHandle_t task, BaseType_t index);
#define uxTaskPriorityGetFromISR uxTaskPriorityGet

TickType_t xTaskGetTickCount(void);
void vTaskDelay(TickType_t ticks);
BaseType_t xTaskDelayUntil(TickType_t* previous, TickType_t period);
BaseType_t xTaskAbortDelay(TaskHandle_t task);
void vTaskSetTimeOutState(TimeOut_t* timeout);
BaseType_t xTaskCheckForTimeOut(TimeOut_t* timeout, TickType_t* remaining);
#define xTaskGetTickCountFromISR xTaskGetTickCount
#define vTaskDelayUntil(previous, period) ((void)xTaskDelayUntil(previous, period))

BaseType_t xTaskNotifyAndQueryIndexedFromISR(TaskHandle_t task, UBaseType_t index, uint32_t value,
                                             eNotifyAction action, uint32_t* previous, BaseType_t* woken);
BaseType_t xTaskNotifyWaitIndexed(UBaseType_t index, uint32_t clear_on_entry, uint32_t clear_on_exit,
                                  uint32_t* value, TickType_t ticks);
uint32_t ulTaskNotifyTakeIndexed(UBaseType_t index, BaseType_t clear, TickType_t ticks);
BaseType_t xTaskNotifyStateClearIndexed(TaskHandle_t task, UBaseType_t index);
uint32_t ulTaskNotifyValueClearIndexed(TaskHandle_t task, UBaseType_t index, uint32_t bits);
#define xTaskNotifyAndQueryIndexed(task, index, value, action, previous) \
  xTaskNotifyAndQueryIndexedFromISR(task, index, value, action, previous, NULL)
#define xTaskNotifyIndexedFromISR(task, index, value, action, woken) \
  xTaskNotifyAndQueryIndexedFromISR(task, index, value, action, NULL, woken)
#define xTaskNotifyIndexed(task, index, value, action) \
  xTaskNotifyIndexedFromISR(task, index, value, action, NULL)
#define xTaskNotifyGiveIndexed(task, index) xTaskNotifyIndexed(task, index, 0, eIncrement)
#define vTaskNotifyGiveIndexedFromISR(task, index, woken) \
  ((void)xTaskNotifyIndexedFromISR(task, index, 0, eIncrement, woken))
#define xTaskNotifyAndQueryFromISR(task, ...) xTaskNotifyAndQueryIndexedFromISR(task, 0, __VA_ARGS__)
#define xTaskNotifyAndQuery(task, ...) xTaskNotifyAndQueryIndexed(task, 0, __VA_ARGS__)
#define xTaskNotifyFromISR(task, ...) xTaskNotifyIndexedFromISR(task, 0, __VA_ARGS__)
#define xTaskNotify(task, ...) xTaskNotifyIndexed(task, 0, __VA_ARGS__)
#define xTaskNotifyGive(task) xTaskNotifyGiveIndexed(task, 0)
#define vTaskNotifyGiveFromISR(task, woken) vTaskNotifyGiveIndexedFromISR(task, 0, woken)
#define xTaskNotifyWait(...) xTaskNotifyWaitIndexed(0, __VA_ARGS__)
#define ulTaskNotifyTake(...) ulTaskNotifyTakeIndexed(0, __VA_ARGS__)
#define xTaskNotifyStateClear(task) xTaskNotifyStateClearIndexed(task, 0)
#define ulTaskNotifyValueClear(task, bits) ulTaskNotifyValueClearIndexed(task, 0, bits)

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming,modernize-*,performance-enum-size)
