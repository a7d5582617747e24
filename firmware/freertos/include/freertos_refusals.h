// The settings of FreeRTOSConfig.h that Vole cannot honour. FreeRTOS.h includes this before it fills in
// defaults.
#pragma once

#if defined(configUSE_PREEMPTION) && !configUSE_PREEMPTION
#error "Vole's threads always preempt: configUSE_PREEMPTION must be 1"
#endif
#if (defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES != 1) || \
    (defined(configNUM_CORES) && configNUM_CORES != 1)
#error "FreeRTOS tasks run on core 0: configNUMBER_OF_CORES must be 1"
#endif
#if defined(configUSE_16_BIT_TICKS) && configUSE_16_BIT_TICKS
#error "ticks have 32 bits: configUSE_16_BIT_TICKS must be 0"
#endif
#if defined(configTICK_TYPE_WIDTH_IN_BITS) && configTICK_TYPE_WIDTH_IN_BITS != TICK_TYPE_WIDTH_32_BITS
#error "ticks have 32 bits: configTICK_TYPE_WIDTH_IN_BITS must be TICK_TYPE_WIDTH_32_BITS"
#endif
#if defined(configAPPLICATION_ALLOCATED_HEAP) && configAPPLICATION_ALLOCATED_HEAP
#error "pvPortMalloc is malloc, and does not use ucHeap: configAPPLICATION_ALLOCATED_HEAP must be 0"
#endif
#if defined(configENABLE_HEAP_PROTECTOR) && configENABLE_HEAP_PROTECTOR
#error "pvPortMalloc is malloc: configENABLE_HEAP_PROTECTOR must be 0"
#endif
#if defined(configENABLE_MPU) && configENABLE_MPU
#error "tasks have no memory protection: configENABLE_MPU must be 0"
#endif
#if defined(configENABLE_TRUSTZONE) && configENABLE_TRUSTZONE
#error "tasks have no secure side: configENABLE_TRUSTZONE must be 0"
#endif
#if defined(configUSE_C_RUNTIME_TLS_SUPPORT) && configUSE_C_RUNTIME_TLS_SUPPORT
#error "each task has thread-local variables already: configUSE_C_RUNTIME_TLS_SUPPORT must be 0"
#endif
#if defined(configUSE_TICKLESS_IDLE) && configUSE_TICKLESS_IDLE &&                   \
    (defined(portSUPPRESS_TICKS_AND_SLEEP) || defined(configPRE_SLEEP_PROCESSING) || \
     defined(configPOST_SLEEP_PROCESSING) || defined(configPRE_SUPPRESS_TICKS_AND_SLEEP_PROCESSING))
#error \
    "Vole's kernel sleeps without a tick by itself, and calls no macro of sleep: set configUSE_TICKLESS_IDLE to 0"
#endif
#if defined(portCLEAN_UP_TCB) || defined(portSETUP_TCB) || defined(portPRE_TASK_DELETE_HOOK)
#error \
    "Vole calls no portSETUP_TCB, portCLEAN_UP_TCB or portPRE_TASK_DELETE_HOOK: take them out of FreeRTOSConfig.h"
#endif
#if defined(traceTASK_SWITCHED_IN) || defined(traceTASK_SWITCHED_OUT) || defined(traceTASK_CREATE) ||       \
    defined(traceTASK_CREATE_FAILED) || defined(traceTASK_DELETE) || defined(traceTASK_DELAY) ||            \
    defined(traceTASK_DELAY_UNTIL) || defined(traceTASK_SUSPEND) || defined(traceTASK_RESUME) ||            \
    defined(traceTASK_RESUME_FROM_ISR) || defined(traceTASK_PRIORITY_SET) ||                                \
    defined(traceTASK_PRIORITY_INHERIT) || defined(traceTASK_PRIORITY_DISINHERIT) ||                        \
    defined(traceTASK_INCREMENT_TICK) || defined(traceTASK_NOTIFY) || defined(traceTASK_NOTIFY_FROM_ISR) || \
    defined(traceTASK_NOTIFY_GIVE_FROM_ISR) || defined(traceTASK_NOTIFY_TAKE) ||                            \
    defined(traceTASK_NOTIFY_WAIT) || defined(traceMOVED_TASK_TO_READY_STATE) ||                            \
    defined(traceINCREASE_TICK_COUNT) || defined(traceLOW_POWER_IDLE_BEGIN) ||                              \
    defined(traceLOW_POWER_IDLE_END) || defined(traceQUEUE_CREATE) || defined(traceQUEUE_CREATE_FAILED) ||  \
    defined(traceQUEUE_DELETE) || defined(traceQUEUE_SEND) || defined(traceQUEUE_SEND_FAILED) ||            \
    defined(traceQUEUE_SEND_FROM_ISR) || defined(traceQUEUE_SEND_FROM_ISR_FAILED) ||                        \
    defined(traceQUEUE_RECEIVE) || defined(traceQUEUE_RECEIVE_FAILED) ||                                    \
    defined(traceQUEUE_RECEIVE_FROM_ISR) || defined(traceQUEUE_RECEIVE_FROM_ISR_FAILED) ||                  \
    defined(traceQUEUE_PEEK) || defined(traceBLOCKING_ON_QUEUE_SEND) ||                                     \
    defined(traceBLOCKING_ON_QUEUE_RECEIVE) || defined(traceCREATE_MUTEX) ||                                \
    defined(traceCREATE_COUNTING_SEMAPHORE) || defined(traceGIVE_MUTEX_RECURSIVE) ||                        \
    defined(traceTAKE_MUTEX_RECURSIVE) || defined(traceEVENT_GROUP_CREATE) ||                               \
    defined(traceEVENT_GROUP_SET_BITS) || defined(traceEVENT_GROUP_CLEAR_BITS) ||                           \
    defined(traceEVENT_GROUP_DELETE) || defined(traceTIMER_CREATE) || defined(traceTIMER_COMMAND_SEND) ||   \
    defined(traceTIMER_COMMAND_RECEIVED) || defined(traceTIMER_EXPIRED) || defined(traceMALLOC) ||          \
    defined(traceFREE) || defined(traceISR_ENTER) || defined(traceISR_EXIT) || defined(traceSTART) ||       \
    defined(traceEND)
#error "Vole calls none of FreeRTOS's trace macros: take them out of FreeRTOSConfig.h"
#endif
