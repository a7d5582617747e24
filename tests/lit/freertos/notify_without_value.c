// Ticks count from the scheduler's start, and any notification ends ulTaskNotifyTake.
// RUN: %on_chips %s
// CHECK: first tick 0
// CHECK-NEXT: woke with 0
#include <stdio.h>
#include <stdlib.h>
#include "FreeRTOS.h"
#include "task.h"

static TaskHandle_t waiter;

static void wait(void* unused) {
  printf("first tick %u\n", (unsigned)xTaskGetTickCount());
  printf("woke with %u\n", (unsigned)ulTaskNotifyTake(pdTRUE, portMAX_DELAY));
  exit(0);
}

static void notify(void* unused) {
  xTaskNotify(waiter, 0, eNoAction);
  vTaskDelete(NULL);
}

int main(void) {
  xTaskCreate(wait, "wait", 512, NULL, 2, &waiter);
  xTaskCreate(notify, "notify", 512, NULL, 1, NULL);
  for (volatile int i = xTaskGetTickCount(); i < 100000; i++) {
  }
  vTaskStartScheduler();
}
