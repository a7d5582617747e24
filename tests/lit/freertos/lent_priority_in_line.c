// A task with a lent priority goes before less urgent waiters on a semaphore.
// RUN: %on_chips -cflags=-DconfigMAX_PRIORITIES=8 %s
// CHECK: holder runs at 5
// CHECK-NEXT: holder got the token
// CHECK-NEXT: urgent got the lock
// CHECK-NEXT: rival got the token
#include <stdio.h>
#include <stdlib.h>
#include "FreeRTOS.h"
#include "semphr.h"
#include "task.h"

static SemaphoreHandle_t lock, token;

static void holder(void* unused) {
  xSemaphoreTake(lock, portMAX_DELAY);
  vTaskDelay(10);
  printf("holder runs at %u\n", (unsigned)uxTaskPriorityGet(NULL));
  xSemaphoreTake(token, portMAX_DELAY);
  puts("holder got the token");
  xSemaphoreGive(lock);
  xSemaphoreGive(token);
  vTaskDelete(NULL);
}

static void urgent(void* unused) {
  vTaskDelay(5);
  xSemaphoreTake(lock, portMAX_DELAY);
  puts("urgent got the lock");
  vTaskDelete(NULL);
}

static void rival(void* unused) {
  xSemaphoreTake(token, portMAX_DELAY);
  puts("rival got the token");
  exit(0);
}

static void giver(void* unused) {
  vTaskDelay(30);
  xSemaphoreGive(token);
  vTaskDelete(NULL);
}

int main(void) {
  lock = xSemaphoreCreateMutex();
  token = xSemaphoreCreateBinary();
  xTaskCreate(holder, "holder", 256, NULL, 1, NULL);
  xTaskCreate(urgent, "urgent", 256, NULL, 5, NULL);
  xTaskCreate(rival, "rival", 256, NULL, 3, NULL);
  xTaskCreate(giver, "giver", 256, NULL, 1, NULL);
  vTaskStartScheduler();
}
