// The FreeRTOS API as a thin layer over Vole's kernel. docs/freertos.md says where the two differ.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if __has_include("FreeRTOSConfig.h")
#include "FreeRTOSConfig.h"
#endif

// NOLINTBEGIN(readability-identifier-naming,modernize-*,cppcoreguidelines-macro-usage): C, with the API's
// names.

#ifndef configTICK_RATE_HZ
#define configTICK_RATE_HZ 1000
#endif
#ifndef configMAX_PRIORITIES
#define configMAX_PRIORITIES 32
#endif
#ifndef configMINIMAL_STACK_SIZE
#define configMINIMAL_STACK_SIZE 128
#endif
#ifndef configMAX_TASK_NAME_LEN
#define configMAX_TASK_NAME_LEN 16
#endif
#ifndef configSTACK_DEPTH_TYPE
#define configSTACK_DEPTH_TYPE uint32_t
#endif
#ifndef configUSE_PREEMPTION
#define configUSE_PREEMPTION 1
#endif
#ifndef configUSE_TIME_SLICING
#define configUSE_TIME_SLICING 1
#endif
#ifndef configUSE_IDLE_HOOK
#define configUSE_IDLE_HOOK 0
#endif
#ifndef configUSE_TICK_HOOK
#define configUSE_TICK_HOOK 0
#endif
#ifndef configTIMER_TASK_PRIORITY
#define configTIMER_TASK_PRIORITY (configMAX_PRIORITIES - 1)
#endif
#ifndef configTIMER_TASK_STACK_DEPTH
#define configTIMER_TASK_STACK_DEPTH 256
#endif
#ifndef configTIMER_QUEUE_LENGTH
#define configTIMER_QUEUE_LENGTH 10
#endif
#ifndef configTASK_NOTIFICATION_ARRAY_ENTRIES
#define configTASK_NOTIFICATION_ARRAY_ENTRIES 1
#endif
#ifndef configNUMBER_OF_CORES
#define configNUMBER_OF_CORES 1
#endif
#ifndef configSUPPORT_DYNAMIC_ALLOCATION
#define configSUPPORT_DYNAMIC_ALLOCATION 1
#endif
#ifndef configNUM_THREAD_LOCAL_STORAGE_POINTERS
#define configNUM_THREAD_LOCAL_STORAGE_POINTERS 0
#endif
#ifndef configENABLE_BACKWARD_COMPATIBILITY
#define configENABLE_BACKWARD_COMPATIBILITY 1
#endif
#ifndef configASSERT
#define configASSERT(condition)
#endif

#define VOLE_FREERTOS_NOTIFICATIONS 4
#define VOLE_FREERTOS_LOCAL_POINTERS 5

#if !configUSE_PREEMPTION
#error "Vole's threads always preempt: configUSE_PREEMPTION must be 1"
#endif
#if configNUMBER_OF_CORES != 1
#error "FreeRTOS tasks run on core 0: configNUMBER_OF_CORES must be 1"
#endif
#if configTASK_NOTIFICATION_ARRAY_ENTRIES > VOLE_FREERTOS_NOTIFICATIONS
#error "a task has at most 4 notifications"
#endif
#if configNUM_THREAD_LOCAL_STORAGE_POINTERS > VOLE_FREERTOS_LOCAL_POINTERS
#error "a task has at most 5 thread-local pointers"
#endif
#if defined(configUSE_16_BIT_TICKS) && configUSE_16_BIT_TICKS
#error "ticks have 32 bits: configUSE_16_BIT_TICKS must be 0"
#endif

typedef long BaseType_t;
typedef unsigned long UBaseType_t;
typedef uint32_t TickType_t;
typedef uint32_t StackType_t;

// Objects come from the heap even when they are created with buffers, so these hold nothing.
typedef struct {
  void* unused;
} StaticTask_t, StaticQueue_t, StaticSemaphore_t, StaticTimer_t, StaticEventGroup_t;

#define pdFALSE ((BaseType_t)0)
#define pdTRUE ((BaseType_t)1)
#define pdFAIL pdFALSE
#define pdPASS pdTRUE
#define errQUEUE_EMPTY pdFALSE
#define errQUEUE_FULL pdFALSE
#define errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY (-1)
#define pdMS_TO_TICKS(ms) ((TickType_t)((uint64_t)(ms) * configTICK_RATE_HZ / 1000))
#define pdTICKS_TO_MS(ticks) ((TickType_t)((uint64_t)(ticks) * 1000 / configTICK_RATE_HZ))

#define portBASE_TYPE long
#define portCHAR char
#define portSHORT short
#define portLONG long
#define portSTACK_TYPE uint32_t
#define portMAX_DELAY ((TickType_t)0xFFFFFFFF)
#define portTICK_PERIOD_MS ((TickType_t)1000 / configTICK_RATE_HZ)
#define portTICK_RATE_MS portTICK_PERIOD_MS
#define portBYTE_ALIGNMENT 8
#define portPRIVILEGE_BIT 0
#define portTASK_FUNCTION_PROTO(name, parameter) void name(void* parameter)
#define portTASK_FUNCTION(name, parameter) void name(void* parameter)
#define portNOP() __asm volatile("nop")
#define portYIELD() vPortYield()
#define portENTER_CRITICAL() vPortEnterCritical()
#define portEXIT_CRITICAL() vPortExitCritical()
#define portSET_INTERRUPT_MASK_FROM_ISR() uxPortMaskInterrupts()
#define portCLEAR_INTERRUPT_MASK_FROM_ISR(state) vPortRestoreInterrupts(state)
#define portDISABLE_INTERRUPTS() ((void)uxPortMaskInterrupts())
#define portENABLE_INTERRUPTS() vPortUnmaskInterrupts()
// A task that a handler wakes runs as soon as the handler returns, without being asked for.
#define portYIELD_FROM_ISR(woken) ((void)(woken))
#define portEND_SWITCHING_ISR(woken) ((void)(woken))
#define portALLOCATE_SECURE_CONTEXT(bytes)
#define portTASK_USES_FLOATING_POINT()
#define PRIVILEGED_DATA
#define PRIVILEGED_FUNCTION
#define mtCOVERAGE_TEST_MARKER()

#if configENABLE_BACKWARD_COMPATIBILITY
#define portTickType TickType_t
#define xTaskHandle TaskHandle_t
#define xQueueHandle QueueHandle_t
#define xSemaphoreHandle SemaphoreHandle_t
#define xTimerHandle TimerHandle_t
#define pdTASK_CODE TaskFunction_t
#define pcTaskGetTaskName pcTaskGetName
#endif

#ifdef __cplusplus
extern "C" {
#endif

void* pvPortMalloc(size_t bytes);
void* pvPortCalloc(size_t count, size_t bytes);
void vPortFree(void* memory);
size_t xPortGetFreeHeapSize(void);

void vPortYield(void);
void vPortEnterCritical(void);
void vPortExitCritical(void);
UBaseType_t uxPortMaskInterrupts(void);
void vPortRestoreInterrupts(UBaseType_t state);
void vPortUnmaskInterrupts(void);
BaseType_t xPortIsInsideInterrupt(void);

void vApplicationIdleHook(void);
void vApplicationTickHook(void);

// The layer is compiled without the program's configuration, and learns of it here.
struct VoleFreeRtosConfig {
  uint32_t tick_rate;
  uint32_t priorities;
  uint32_t time_slicing;
  uint32_t timer_priority;
  uint32_t timer_stack_words;
  uint32_t timer_queue_length;
  void (*idle_hook)(void);
  void (*tick_hook)(void);
};
extern const struct VoleFreeRtosConfig vole_freertos_config;

#ifndef VOLE_FREERTOS_LAYER
// NOLINTNEXTLINE(misc-definitions-in-headers): weak, so the copies become one.
__attribute__((weak))
const struct VoleFreeRtosConfig vole_freertos_config = {configTICK_RATE_HZ,
                                                        configMAX_PRIORITIES,
                                                        configUSE_TIME_SLICING,
                                                        configTIMER_TASK_PRIORITY,
                                                        configTIMER_TASK_STACK_DEPTH,
                                                        configTIMER_QUEUE_LENGTH,
                                                        configUSE_IDLE_HOOK ? vApplicationIdleHook : NULL,
                                                        configUSE_TICK_HOOK ? vApplicationTickHook : NULL};
#endif

#ifdef __cplusplus
}
#endif

// NOLINTEND(readability-identifier-naming,modernize-*,cppcoreguidelines-macro-usage)
