// The macros of FreeRTOSConfig.h that are code, as functions for the layer to call.
//
// FreeRTOS's own sources would expand these after a few headers, with whatever else is named undeclared.
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic ignored "-Wimplicit-function-declaration"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "../include/task.h"

void vole_freertos_assert_failed(void) {
  const int arguments_are_valid = 0;
  configASSERT(arguments_are_valid);
}

void vole_freertos_starting(void) {
#if defined(portCONFIGURE_TIMER_FOR_RUN_TIME_STATS) && configGENERATE_RUN_TIME_STATS
  portCONFIGURE_TIMER_FOR_RUN_TIME_STATS();
#endif
}
