// Hundreds of software timers that are started, moved and stopped at random expire in order, once each.
// RUN: %on_chips %s
// CHECK: early 0, out of order 0, miscounted 0
#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "task.h"
#include "timers.h"

enum { count = 300, least_period = 100, spread = 50 };

static TimerHandle_t timers[count];
static int calls_owed[count];
static int early, out_of_order;
static TickType_t last_expiry;

static void expire(TimerHandle_t timer) {
  const TickType_t expiry = xTimerGetExpiryTime(timer);
  early += xTaskGetTickCount() < expiry;
  out_of_order += expiry < last_expiry;
  last_expiry = expiry;
  --*(int*)pvTimerGetTimerID(timer);
}

static void drive(void* unused) {
  for (int index = 0; index < count; ++index)
    timers[index] = xTimerCreate("", least_period, pdFALSE, &calls_owed[index], expire);
  for (int round = 0; round < 2 * count; ++round) {
    const int index = rand() % count;
    calls_owed[index] = rand() % 4 != 0;
    if (calls_owed[index]) {
      xTimerChangePeriod(timers[index], least_period + rand() % spread, portMAX_DELAY);
    } else {
      xTimerStop(timers[index], portMAX_DELAY);
    }
  }
  vTaskDelay(least_period + 2 * spread);
  int miscounted = 0;
  for (int index = 0; index < count; ++index)
    miscounted += calls_owed[index] != 0 || xTimerIsTimerActive(timers[index]);
  printf("early %d, out of order %d, miscounted %d\n", early, out_of_order, miscounted);
  exit(0);
}

int main(void) {
  xTaskCreate(drive, "drive", 512, NULL, 1, NULL);
  vTaskStartScheduler();
}
