// A task that is suspended or deleted holds nobody up, whatever it was waiting for.
// RUN: %on_chips %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "FreeRTOS.h"
#include "board.h"
#include "drivers/spi.h"
#include "event_groups.h"
#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "semphr.h"

namespace {

volatile int steps = 0;
volatile long outcome = 0;

TaskHandle_t start(TaskFunction_t function, UBaseType_t priority = 3) {
  TaskHandle_t task = nullptr;
  if (xTaskCreate(function, "helper", 256, nullptr, priority, &task) != pdPASS) exit(1);
  return task;
}

void finish(long result) {
  outcome = result;
  steps = steps + 1;
  vTaskDelete(nullptr);
}

EventGroupHandle_t group;
SemaphoreHandle_t semaphore;

void suspend_and_resume(const char* what, TaskFunction_t function) {
  steps = 0;
  outcome = -1;
  TaskHandle_t task = start(function);
  vTaskSuspend(task);
  vTaskResume(task);
  printf("%s: ended %d with %ld\n", what, steps, outcome);
  if (steps == 0) vTaskDelete(task);
}

// CHECK: delay: ended 1 with 0
// CHECK-NEXT: take: ended 1 with 0
// CHECK-NEXT: wait: ended 1 with 0
// CHECK-NEXT: bits: ended 1 with 2
// CHECK-NEXT: semaphore: ended 0 with -1
// CHECK-NEXT: usleep: ended 0 with -1
void resuming() {
  xEventGroupSetBits(group = xEventGroupCreate(), 2);
  semaphore = xSemaphoreCreateBinary();
  suspend_and_resume("delay", [](void*) { vTaskDelay(1000), finish(0); });
  suspend_and_resume("take", [](void*) { finish(ulTaskNotifyTake(pdTRUE, portMAX_DELAY)); });
  suspend_and_resume("wait", [](void*) { finish(xTaskNotifyWait(0, 0, nullptr, portMAX_DELAY)); });
  suspend_and_resume("bits", [](void*) { finish(xEventGroupWaitBits(group, 1, pdTRUE, pdTRUE, 1000)); });
  suspend_and_resume("semaphore", [](void*) { finish(xSemaphoreTake(semaphore, 1000)); });
  suspend_and_resume("usleep", [](void*) { finish(usleep(1'000'000)); });
}

// CHECK-NEXT: the other waiter went on: 1
// CHECK-NEXT: the other waiter went on: 1
void wake_is_passed_on(void (*stop)(TaskHandle_t)) {
  steps = 0;
  const auto take = [](void*) { finish(xSemaphoreTake(semaphore, portMAX_DELAY)); };
  TaskHandle_t first = start(take, 4);
  start(take, 3);
  vTaskSuspendAll();
  xSemaphoreGive(semaphore);
  stop(first);
  xTaskResumeAll();
  printf("the other waiter went on: %d\n", steps);
}

vole::Mutex mutex;
vole::Channel<int, 1> channel;

// CHECK-NEXT: mutex locked 0, then 1
// CHECK-NEXT: channel kept 7
void kernel_lines() {
  mutex.lock();
  TaskHandle_t task = start([](void*) { mutex.lock(), finish(0); });
  vTaskSuspend(task);
  mutex.unlock();
  const bool while_suspended = mutex.locked();
  vTaskResume(task);
  printf("mutex locked %d, then %d\n", while_suspended, mutex.locked());

  task = start([](void*) { finish(vole::block(channel.receive())); });
  vTaskSuspend(task);
  channel.try_send(7);
  vTaskDelete(task);
  printf("channel kept %d\n", channel.try_receive().value_or(0));
}

uint8_t sent[200];
uint8_t received[200];

bool bus_works() {
  const uint8_t byte[1] = {};
  uint8_t reply[1];
  return vole::block(vole::spi<0>.transfer(byte, reply)) == vole::Error::none;
}

// CHECK-NEXT: suspended: bus works 1, ran on 0, then 1
// CHECK-NEXT: deleted: buffer untouched 1, bus works 1
void transfers() {
  namespace board = vole::board;
  if (vole::spi<0>.configure({250'000, board::spi_sck, board::spi_sdo, board::spi_sdi}) != vole::Error::none)
    exit(1);
  const auto transfer = [](void*) {
    finish(static_cast<long>(vole::block(vole::spi<0>.transfer(sent, received))));
  };
  steps = 0;
  TaskHandle_t task = start(transfer);
  vTaskSuspend(task);
  const bool works = bus_works();
  const int early = steps;
  vTaskResume(task);
  printf("suspended: bus works %d, ran on %d, then %d\n", works, early, steps);

  task = start(transfer);
  vTaskDelay(1);
  taskENTER_CRITICAL();
  vTaskDelete(task);
  taskEXIT_CRITICAL();
  memset(received, 0xEE, sizeof received);
  vTaskDelay(10);
  bool untouched = true;
  for (const volatile uint8_t& byte : received) untouched = untouched && byte == 0xEE;
  printf("deleted: buffer untouched %d, bus works %d\n", untouched, bus_works());
}

int slow_static() {
  static const int value = (vTaskDelay(3), steps = steps + 1, 42);
  return value;
}

int other_static() {
  static const int value = steps + 5;
  return value;
}

// CHECK-NEXT: another static 5
// CHECK-NEXT: the waiter constructed 42, once 1
void statics() {
  steps = 0;
  const auto use = [](void*) { outcome = slow_static(), vTaskDelete(nullptr); };
  TaskHandle_t task = start(use);
  start(use);
  vTaskSuspend(task);
  printf("another static %d\n", other_static());
  vTaskDelete(task);
  vTaskDelay(5);
  printf("the waiter constructed %ld, once %d\n", outcome, steps);
}

// CHECK-NEXT: left its critical section 1, went on 0
void suspending_itself() {
  steps = 0;
  start([](void*) {
    taskENTER_CRITICAL();
    vTaskSuspend(nullptr);
    outcome = 1;
    taskEXIT_CRITICAL();
    finish(0);
  });
  printf("left its critical section %ld, went on %d\n", outcome, steps);
}

void direct(void* /*unused*/) {
  resuming();
  wake_is_passed_on(vTaskSuspend);
  wake_is_passed_on(vTaskDelete);
  kernel_lines();
  transfers();
  statics();
  suspending_itself();
  exit(0);
}

}  // namespace

int main() {
  start(direct, 2);
  // No task runs before the scheduler starts, even if main waits.
  usleep(1000);
  if (group != nullptr) return 1;
  vTaskStartScheduler();
}
