// The waiter that is most urgent at the moment of the give goes first, however it came by its priority.
// RUN: %on_chips %s
#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "semphr.h"

namespace {

SemaphoreHandle_t held;
SemaphoreHandle_t token;
vole::Mutex mutex;
vole::Channel<int, 1> channel;
void (*wait_in_line)();
const char* winner;

TaskHandle_t start(TaskFunction_t function, const char* name, UBaseType_t priority) {
  TaskHandle_t task = nullptr;
  if (xTaskCreate(function, name, 256, nullptr, priority, &task) != pdPASS) exit(1);
  return task;
}

void rival(void* /*unused*/) {
  wait_in_line();
  winner = pcTaskGetName(nullptr);
  vTaskSuspend(nullptr);
}

void borrower(void* /*unused*/) {
  xSemaphoreTake(held, 0);
  vTaskDelay(2);
  rival(nullptr);
}

void lender(void* /*unused*/) {
  xSemaphoreTake(held, 10);
  vTaskSuspend(nullptr);
}

enum class Loan : uint8_t { before_joining, after_joining, expired, priority_set };

void race(const char* what, Loan loan, void (*wait)(), void (*give)()) {
  held = xSemaphoreCreateMutex();
  wait_in_line = wait;
  TaskHandle_t tasks[3] = {start(rival, "rival", 4), start(borrower, "borrower", 2)};
  if (loan == Loan::after_joining) vTaskDelay(4);
  tasks[2] = start(lender, "lender", loan == Loan::priority_set ? 2 : 6);
  vTaskDelay(loan == Loan::expired ? 12 : 4);
  if (loan == Loan::priority_set) vTaskPrioritySet(tasks[1], 5);
  give();
  printf("%s: %s\n", what, winner);
  vQueueDelete(held);
  for (TaskHandle_t task : tasks) vTaskDelete(task);
}

void direct(void* /*unused*/) {
  token = xSemaphoreCreateBinary();
  const auto take = [] { xSemaphoreTake(token, portMAX_DELAY); };
  const auto give = [] { xSemaphoreGive(token); };
  // CHECK: lent later: borrower
  race("lent later", Loan::after_joining, take, give);
  // CHECK-NEXT: loan over: rival
  race("loan over", Loan::expired, take, give);
  // CHECK-NEXT: raised: borrower
  race("raised", Loan::priority_set, take, give);
  // CHECK-NEXT: channel: borrower
  race("channel", Loan::before_joining, [] { vole::block(channel.receive()); }, [] { channel.try_send(1); });
  // CHECK-NEXT: kernel's mutex: borrower
  mutex.lock();
  race("kernel's mutex", Loan::after_joining, [] { mutex.lock(); }, [] { mutex.unlock(); });
  exit(0);
}

}  // namespace

int main() {
  start(direct, "director", 1);
  vTaskStartScheduler();
}
