// The FreeRTOS layer, as vendors' C uses it.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
#include "FreeRTOS.h"

#include <stdio.h>
#include <stdlib.h>

#include "event_groups.h"
#include "semphr.h"

// CHECK: not yet started

static QueueHandle_t queue;
static SemaphoreHandle_t mutex;
static EventGroupHandle_t events;
static TaskHandle_t director;

static TaskHandle_t start(TaskFunction_t function, UBaseType_t priority) {
  TaskHandle_t task = NULL;
  if (xTaskCreate(function, "helper", 256, NULL, priority, &task) != pdPASS) exit(1);
  return task;
}

static void peek_once(void* unused) {
  int value = 0;
  xQueuePeek(queue, &value, portMAX_DELAY);
  printf("peeked %d at priority %lu\n", value, uxTaskPriorityGet(NULL));
  vTaskDelete(NULL);
}

static void queues(void) {
  queue = xQueueCreate(2, sizeof(int));
  int value = 0;
  TickType_t began = xTaskGetTickCount();
  BaseType_t got = xQueueReceive(queue, &value, 20);
  // CHECK-NEXT: got 0 after 20
  printf("got %ld after %lu\n", got, (unsigned long)(xTaskGetTickCount() - began));

  // CHECK-NEXT: peeked 7 at priority 4
  // CHECK-NEXT: peeked 7 at priority 3
  // CHECK-NEXT: full 1, front 8
  start(peek_once, 3);
  start(peek_once, 4);
  xQueueSend(queue, &(int){7}, 0);
  xQueueSendToFront(queue, &(int){8}, 0);
  const int full = xQueueSend(queue, &value, 1) == errQUEUE_FULL;
  xQueueReceive(queue, &value, 0);
  printf("full %d, front %d\n", full, value);
}

static void take_mutex(void* unused) {
  printf("gave another's %ld\n", xSemaphoreGiveRecursive(mutex));
  printf("took %ld\n", xSemaphoreTakeRecursive(mutex, 5));
  xSemaphoreTakeRecursive(mutex, portMAX_DELAY);
  puts("took at last");
  vTaskSuspend(NULL);
}

static void mutexes(void) {
  mutex = xSemaphoreCreateRecursiveMutex();
  xSemaphoreTakeRecursive(mutex, 0);
  xSemaphoreTakeRecursive(mutex, 0);
  // CHECK-NEXT: gave another's 0
  // CHECK-NEXT: inherited 5, blocked 1
  // CHECK-NEXT: took 0
  // CHECK-NEXT: took at last
  // CHECK-NEXT: back to 2, suspended 1
  TaskHandle_t other = start(take_mutex, 5);
  printf("inherited %lu, blocked %d\n", uxTaskPriorityGet(NULL), eTaskGetState(other) == eBlocked);
  xSemaphoreGiveRecursive(mutex);
  vTaskDelay(10);
  xSemaphoreGiveRecursive(mutex);
  printf("back to %lu, suspended %d\n", uxTaskPriorityGet(NULL), eTaskGetState(other) == eSuspended);
  vTaskDelete(other);
}

static void on_timer(TimerHandle_t timer) { xTaskNotifyGive(director); }

static void meet(void* unused) {
  const EventBits_t bits = xEventGroupSync(events, 1, 3, portMAX_DELAY);
  printf("met with %lu\n", (unsigned long)bits);
  vTaskDelay(portMAX_DELAY);
}

static void timers_and_events(void) {
  // CHECK-NEXT: fired 5 in 52, then 0
  TimerHandle_t timer = xTimerCreate("beat", 10, pdTRUE, NULL, on_timer);
  TickType_t woken = xTaskGetTickCount();
  const TickType_t began = woken;
  xTimerStart(timer, 0);
  for (int round = 0; round < 4; ++round) vTaskDelayUntil(&woken, 13);
  xTimerDelete(timer, 0);
  printf("fired %lu in %lu, ", (unsigned long)ulTaskNotifyTake(pdTRUE, 0),
         (unsigned long)(xTaskGetTickCount() - began));
  printf("then %lu\n", (unsigned long)ulTaskNotifyTake(pdTRUE, 30));

  // CHECK-NEXT: still held back
  // CHECK-NEXT: met with 3
  // CHECK-NEXT: bits left 0
  events = xEventGroupCreate();
  TaskHandle_t other = start(meet, 3);
  vTaskSuspendAll();
  xEventGroupSync(events, 2, 3, 0);
  puts("still held back");
  xTaskResumeAll();
  printf("bits left %lu\n", (unsigned long)xEventGroupGetBits(events));
  vTaskDelete(other);
}

static void wait_on_queue(void* unused) { xQueueSend(queue, &(int){0}, 1000); }

static void direct(void* unused) {
  queues();
  mutexes();
  timers_and_events();
  // Deleted tasks leave their queues and timeouts, and give back their memory.
  // CHECK-NEXT: tasks 3
  xQueueSend(queue, &(int){0}, 0);
  for (int round = 0; round < 200; ++round) vTaskDelete(start(wait_on_queue, 3));
  vTaskDelay(2000);
  printf("tasks %lu\n", uxTaskGetNumberOfTasks());

  // CHECK-NEXT: found 1 0, kept mine
  vTaskSetThreadLocalStoragePointer(NULL, 4, "mine");
  printf("found %d %d, kept %s\n", xTaskGetHandle("helper") == director, xTaskGetHandle("help") != NULL,
         (const char*)pvTaskGetThreadLocalStoragePointer(director, 4));
  exit(0);
}

int main(void) {
  director = start(direct, 2);
  puts("not yet started");
  vTaskStartScheduler();
}
