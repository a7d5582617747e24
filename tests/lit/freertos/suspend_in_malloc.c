// One task allocates. Another suspends or deletes it, and allocates too.
// RUN: %on_chips %s
// CHECK: done
#include <stdio.h>
#include <stdlib.h>
#include "FreeRTOS.h"
#include "task.h"
static TaskHandle_t worker;
static void churn(void* unused) {
  for (;;) {
    void* volatile p = pvPortMalloc(200);
    vPortFree(p);
  }
}
static void boss(void* unused) {
  for (int i = 0; i < 40; i++) {
    vTaskDelay(1);
    vTaskSuspend(worker);
    void* volatile p = pvPortMalloc(200);
    vPortFree(p);
    vTaskResume(worker);
    vTaskDelay(1);
    vTaskDelete(worker);
    xTaskCreate(churn, "churn", 256, NULL, 1, &worker);
  }
  puts("done");
  exit(0);
}
int main(void) {
  xTaskCreate(churn, "churn", 256, NULL, 1, &worker);
  xTaskCreate(boss, "boss", 256, NULL, 2, NULL);
  vTaskStartScheduler();
}
