// A task is deleted while its timer lies on its stack, which is then used again.
// RUN: %on_chips %s
// CHECK: ok
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "FreeRTOS.h"
#include "task.h"
static void sleeper(void* unused) {
  for (;;) usleep(50000);
}
static void boss(void* unused) {
  for (int i = 0; i < 100; i++) {
    TaskHandle_t task;
    xTaskCreate(sleeper, "sleeper", 1024, NULL, 1, &task);
    vTaskDelay(1);
    vTaskDelete(task);
  }
  vTaskDelay(100);
  puts("ok");
  exit(0);
}
int main(void) {
  xTaskCreate(boss, "boss", 512, NULL, 2, NULL);
  vTaskStartScheduler();
}
