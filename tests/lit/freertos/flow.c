// FreeRTOS tasks that feed each other, change each other's priorities, and are fed by an interrupt handler.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=bl602 %s | FileCheck %s --match-full-lines
#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "event_groups.h"
#include "platform.h"
#include "semphr.h"

static QueueHandle_t queue;
static SemaphoreHandle_t semaphore;
static EventGroupHandle_t events;
static TaskHandle_t director;
static volatile unsigned long count;
static volatile int errors;

static TaskHandle_t start(TaskFunction_t function, UBaseType_t priority, TickType_t patience) {
  TaskHandle_t task = NULL;
  if (xTaskCreate(function, "helper", 256, (void*)patience, priority, &task) != pdPASS) exit(1);
  return task;
}

static void produce(void* patience) {
  for (unsigned long next = 0;;) next += xQueueSend(queue, &next, (TickType_t)patience) == pdPASS;
}

static void consume(void* patience) {
  for (unsigned long value = 0;;) {
    if (xQueueReceive(queue, &value, (TickType_t)patience) != pdPASS) continue;
    errors += value != count;
    ++count;
  }
}

// CHECK-COUNT-3: streamed 1, errors 0
// Whoever is more urgent blocks, and the other polls.
static void stream(UBaseType_t producer_priority, UBaseType_t consumer_priority, UBaseType_t length) {
  queue = xQueueCreate(length, sizeof count);
  count = 0;
  TaskHandle_t producer = start(produce, producer_priority, producer_priority < consumer_priority ? 0 : 100);
  TaskHandle_t consumer = start(consume, consumer_priority, consumer_priority < producer_priority ? 0 : 100);
  vTaskDelay(5);
  vTaskDelete(producer);
  vTaskDelete(consumer);
  vQueueDelete(queue);
  printf("streamed %d, errors %d\n", count > 20, errors);
}

static void guard(void* patience) {
  for (;;) {
    if (xSemaphoreTake(semaphore, (TickType_t)patience) != pdPASS) continue;
    const unsigned long seen = count;
    taskYIELD();
    errors += count != seen;
    count = seen + 1;
    xSemaphoreGive(semaphore);
    taskYIELD();
  }
}

static void semaphores(void) {
  // CHECK-NEXT: gave 7, took 10
  semaphore = xSemaphoreCreateCounting(10, 3);
  int given = 0;
  int taken = 0;
  while (xSemaphoreGive(semaphore) == pdPASS) ++given;
  while (xSemaphoreTake(semaphore, 0) == pdPASS) ++taken;
  printf("gave %d, took %d\n", given, taken);

  // CHECK-NEXT: guarded 1, errors 0
  xSemaphoreGive(semaphore);
  count = 0;
  TaskHandle_t polling = start(guard, 1, 0);
  TaskHandle_t blocking = start(guard, 1, 100);
  vTaskDelay(10);
  vTaskDelete(polling);
  vTaskDelete(blocking);
  printf("guarded %d, errors %d\n", count > 2, errors);
}

static void count_and_suspend(void* unused) {
  for (;; vTaskSuspend(NULL)) ++count;
}

// CHECK-NEXT: counts 0 1 2 2 3 3 4
static void priorities(void) {
  count = 0;
  TaskHandle_t counter = start(count_and_suspend, 1, 0);
  unsigned long seen[7] = {count};
  vTaskPrioritySet(counter, 6);
  seen[1] = count;
  vTaskResume(counter);
  seen[2] = count;
  taskENTER_CRITICAL();
  vTaskResume(counter);
  seen[3] = count;
  taskEXIT_CRITICAL();
  seen[4] = count;
  vTaskPrioritySet(counter, 2);
  vTaskResume(counter);
  seen[5] = count;
  vTaskPrioritySet(NULL, 1);
  seen[6] = count;
  printf("counts %lu %lu %lu %lu %lu %lu %lu\n", seen[0], seen[1], seen[2], seen[3], seen[4], seen[5],
         seen[6]);
}

#ifdef __riscv
enum { spare_interrupt = 12 };
static void set_pending(uint8_t pending) { *(volatile uint8_t*)(0x02800000 + spare_interrupt) = pending; }
#else
enum { spare_interrupt = 0 };
static void set_pending(uint8_t pending) { *(volatile uint32_t*)0xE000E200 = pending; }
#endif

static volatile BaseType_t woke_a_task;

static void on_interrupt(void) {
  BaseType_t woken = pdFALSE;
  set_pending(0);
  xQueueSendFromISR(queue, &(unsigned long){42}, &woken);
  errors += xQueueSendFromISR(queue, &(unsigned long){43}, &woken) != errQUEUE_FULL;
  xSemaphoreGiveFromISR(semaphore, &woken);
  xTaskNotifyFromISR(director, 6, eSetBits, &woken);
  xEventGroupSetBitsFromISR(events, 8, &woken);
  woke_a_task = woken;
  portYIELD_FROM_ISR(woken);
}

static void raise_interrupt(void* unused) {
  set_pending(1);
  vTaskSuspend(NULL);
}

// CHECK-NEXT: received 42, woken 1, took 1, notified 6, bits 8, errors 0
static void interrupts(void) {
  queue = xQueueCreate(1, sizeof count);
  semaphore = xSemaphoreCreateBinary();
  events = xEventGroupCreate();
  vole_claim_interrupt(spare_interrupt, on_interrupt);
  vole_enable_interrupt(spare_interrupt);
  vTaskPrioritySet(NULL, 5);
  start(raise_interrupt, 1, 0);
  unsigned long value = 0;
  uint32_t notified = 0;
  xQueueReceive(queue, &value, 10);
  xTaskNotifyWait(0, 0, &notified, 0);
  printf("received %lu, woken %ld, took %ld, notified %d, bits %d, errors %d\n", value, woke_a_task,
         xSemaphoreTake(semaphore, 0), (int)notified, (int)xEventGroupGetBits(events), errors);
}

static void direct(void* unused) {
  stream(1, 2, 1);
  stream(2, 1, 1);
  stream(1, 1, 5);
  semaphores();
  priorities();
  interrupts();
  exit(0);
}

int main(void) {
  // Until the scheduler starts, nothing takes timers' commands, and nothing waits for room.
  TimerHandle_t timer = xTimerCreate("unused", 1, pdFALSE, NULL, NULL);
  for (int sent = 0; sent < configTIMER_QUEUE_LENGTH; ++sent) xTimerStop(timer, 0);
  errors += xTimerStop(timer, portMAX_DELAY) != pdFAIL;
  director = start(direct, 5, 0);
  vTaskStartScheduler();
}
