// The FreeRTOS API as a thin layer over Vole's kernel. docs/freertos.md says where the two differ.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming,modernize-*,cppcoreguidelines-macro-usage): C, with the API's
// names.

#define TICK_TYPE_WIDTH_16_BITS 0
#define TICK_TYPE_WIDTH_32_BITS 1
#define TICK_TYPE_WIDTH_64_BITS 2

// The settings of a file that has seen a configuration win over those of one that has not.
#if __has_include("FreeRTOSConfig.h")
#include "FreeRTOSConfig.h"
#define VOLE_FREERTOS_CONFIG vole_freertos_config
#else
#define VOLE_FREERTOS_CONFIG vole_freertos_default_config
#endif

#include "freertos_refusals.h"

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
#ifndef configUSE_MALLOC_FAILED_HOOK
#define configUSE_MALLOC_FAILED_HOOK 0
#endif
#ifndef configUSE_DAEMON_TASK_STARTUP_HOOK
#define configUSE_DAEMON_TASK_STARTUP_HOOK 0
#endif
#ifndef configCHECK_FOR_STACK_OVERFLOW
#define configCHECK_FOR_STACK_OVERFLOW 0
#endif
#ifndef configIDLE_SHOULD_YIELD
#define configIDLE_SHOULD_YIELD 1
#endif
#ifndef configINITIAL_TICK_COUNT
#define configINITIAL_TICK_COUNT 0
#endif
#ifndef configIDLE_TASK_NAME
#define configIDLE_TASK_NAME "IDLE"
#endif
#ifndef configTIMER_SERVICE_TASK_NAME
#define configTIMER_SERVICE_TASK_NAME "Tmr Svc"
#endif
#ifndef configSUPPORT_STATIC_ALLOCATION
#define configSUPPORT_STATIC_ALLOCATION 0
#endif
#ifndef configSTACK_ALLOCATION_FROM_SEPARATE_HEAP
#define configSTACK_ALLOCATION_FROM_SEPARATE_HEAP 0
#endif
#ifndef configHEAP_CLEAR_MEMORY_ON_FREE
#define configHEAP_CLEAR_MEMORY_ON_FREE 0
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

// These settings may hold casts, which the preprocessor cannot read.
#ifdef __cplusplus
#define VOLE_FREERTOS_REQUIRE static_assert
#else
#define VOLE_FREERTOS_REQUIRE _Static_assert
#endif

typedef long BaseType_t;
typedef unsigned long UBaseType_t;
typedef uint32_t TickType_t;
typedef uint32_t StackType_t;

VOLE_FREERTOS_REQUIRE(configTASK_NOTIFICATION_ARRAY_ENTRIES <= VOLE_FREERTOS_NOTIFICATIONS,
                      "a task has at most 4 notifications");
VOLE_FREERTOS_REQUIRE(configNUM_THREAD_LOCAL_STORAGE_POINTERS <= VOLE_FREERTOS_LOCAL_POINTERS,
                      "a task has at most 5 thread-local pointers");
VOLE_FREERTOS_REQUIRE(configMAX_PRIORITIES >= 1 && configMAX_PRIORITIES <= 255,
                      "configMAX_PRIORITIES must be from 1 to 255");
VOLE_FREERTOS_REQUIRE(configMAX_TASK_NAME_LEN >= 1, "configMAX_TASK_NAME_LEN must be at least 1");

// Room for the layer's objects. It checks these sizes when it is compiled.
typedef struct {
  uint64_t record[38];
  char name[configMAX_TASK_NAME_LEN];
} StaticTask_t;
typedef struct {
  void* record[10];
} StaticQueue_t, StaticSemaphore_t;
typedef struct {
  void* record[10];
} StaticTimer_t;
typedef struct {
  void* record[3];
} StaticEventGroup_t;

#if !configSUPPORT_DYNAMIC_ALLOCATION && __has_attribute(unavailable)
#define VOLE_FREERTOS_ALLOCATES __attribute__((unavailable("configSUPPORT_DYNAMIC_ALLOCATION is 0")))
#else
#define VOLE_FREERTOS_ALLOCATES
#endif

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
void* pvPortMallocStack(size_t bytes);
void vPortFreeStack(void* memory);

void vPortYield(void);
void vPortEnterCritical(void);
void vPortExitCritical(void);
UBaseType_t uxPortMaskInterrupts(void);
void vPortRestoreInterrupts(UBaseType_t state);
void vPortUnmaskInterrupts(void);
BaseType_t xPortIsInsideInterrupt(void);

struct VoleFreeRtosTask;

void vApplicationIdleHook(void);
void vApplicationTickHook(void);
void vApplicationMallocFailedHook(void);
void vApplicationDaemonTaskStartupHook(void);
// C programs define this hook with char* or with signed char*, so for them it is declared under another name.
void vole_freertos_overflow_hook(struct VoleFreeRtosTask* task,
                                 char* name) __asm("vApplicationStackOverflowHook");
#ifdef __cplusplus
void vApplicationStackOverflowHook(struct VoleFreeRtosTask* task, char* name);
#endif

// The layer is compiled without the program's configuration, and learns of it here.
struct VoleFreeRtosConfig {
  uint32_t tick_rate;
  uint32_t initial_tick;
  uint32_t priorities;
  uint32_t name_bytes;
  uint32_t notifications;
  uint32_t timer_priority;
  uint32_t timer_stack_words;
  uint32_t timer_queue_length;
  uint8_t time_slicing;
  uint8_t idle_yields;
  uint8_t static_allocation;
  uint8_t dynamic_allocation;
  uint8_t clears_freed_memory;
  const char* idle_name;
  const char* timer_name;
  void (*idle_hook)(void);
  void (*tick_hook)(void);
  void (*malloc_failed_hook)(void);
  void (*daemon_startup_hook)(void);
  void (*overflow_hook)(struct VoleFreeRtosTask*, char*);
  void* (*allocate_stack)(size_t);
  void (*free_stack)(void*);
  StackType_t* tick_memory;   // without dynamic allocation: a StaticTask_t and a stack
  StackType_t* timer_memory;  // the same, and then the commands
};

// The words that the layer's own tasks add to their stacks for the kernel, and those of a timer's command.
#define VOLE_FREERTOS_SERVICE_WORDS (sizeof(StaticTask_t) / sizeof(StackType_t) + 320)
#define VOLE_FREERTOS_TICK_STACK_WORDS 256
#define VOLE_FREERTOS_COMMAND_WORDS 5

// NOLINTBEGIN(misc-definitions-in-headers): weak, so the copies become one.
#if !configSUPPORT_DYNAMIC_ALLOCATION
__attribute__((weak, aligned(8))) StackType_t
    vole_freertos_tick_memory[VOLE_FREERTOS_SERVICE_WORDS + VOLE_FREERTOS_TICK_STACK_WORDS];
__attribute__((weak, aligned(8))) StackType_t
    vole_freertos_timer_memory[VOLE_FREERTOS_SERVICE_WORDS + configTIMER_TASK_STACK_DEPTH +
                               configTIMER_QUEUE_LENGTH * VOLE_FREERTOS_COMMAND_WORDS];
#define VOLE_FREERTOS_MEMORY vole_freertos_tick_memory, vole_freertos_timer_memory
#else
#define VOLE_FREERTOS_MEMORY NULL, NULL
#endif

#define VOLE_FREERTOS_SETTINGS                                                    \
  {configTICK_RATE_HZ,                                                            \
   (uint32_t)(configINITIAL_TICK_COUNT),                                          \
   configMAX_PRIORITIES,                                                          \
   configMAX_TASK_NAME_LEN,                                                       \
   configTASK_NOTIFICATION_ARRAY_ENTRIES,                                         \
   configTIMER_TASK_PRIORITY,                                                     \
   configTIMER_TASK_STACK_DEPTH,                                                  \
   configTIMER_QUEUE_LENGTH,                                                      \
   configUSE_TIME_SLICING,                                                        \
   configIDLE_SHOULD_YIELD,                                                       \
   configSUPPORT_STATIC_ALLOCATION,                                               \
   configSUPPORT_DYNAMIC_ALLOCATION,                                              \
   configHEAP_CLEAR_MEMORY_ON_FREE,                                               \
   configIDLE_TASK_NAME,                                                          \
   configTIMER_SERVICE_TASK_NAME,                                                 \
   configUSE_IDLE_HOOK ? vApplicationIdleHook : NULL,                             \
   configUSE_TICK_HOOK ? vApplicationTickHook : NULL,                             \
   configUSE_MALLOC_FAILED_HOOK ? vApplicationMallocFailedHook : NULL,            \
   configUSE_DAEMON_TASK_STARTUP_HOOK ? vApplicationDaemonTaskStartupHook : NULL, \
   configCHECK_FOR_STACK_OVERFLOW != 0 ? vole_freertos_overflow_hook : NULL,      \
   configSTACK_ALLOCATION_FROM_SEPARATE_HEAP ? pvPortMallocStack : NULL,          \
   configSTACK_ALLOCATION_FROM_SEPARATE_HEAP ? vPortFreeStack : NULL,             \
   VOLE_FREERTOS_MEMORY}

#ifndef VOLE_FREERTOS_LAYER
extern const struct VoleFreeRtosConfig VOLE_FREERTOS_CONFIG;
__attribute__((weak)) const struct VoleFreeRtosConfig VOLE_FREERTOS_CONFIG = VOLE_FREERTOS_SETTINGS;
#endif
// NOLINTEND(misc-definitions-in-headers)

#ifdef __cplusplus
}
#endif

// NOLINTEND(readability-identifier-naming,modernize-*,cppcoreguidelines-macro-usage)
