// A task in the body of an Async is suspended at once, and deleted at its next co_await with nothing left over.
// RUN: %run -target=pico -for=20s %s | FileCheck %s --match-full-lines
#include <stdio.h>
#include <stdlib.h>

#include "FreeRTOS.h"
#include "kernel/async.h"
#include "kernel/combine.h"
#include "kernel/mutex.h"
#include "task.h"

namespace {

constexpr int round_steps = 200'000;
volatile int steps = 0;
vole::TaskPool<1, 200> pool;
vole::Mutex mutex;

// Its co_await never has to wait.
vole::Async<> work(decltype(pool)& /*pool*/) {
  for (;;) {
    co_await vole::sleep(vole::milliseconds(0));
    for (int i = 0; i < round_steps; i++) steps = steps + 1;
  }
}

void wait_for_work(void* /*unused*/) {
  vole::block(vole::select(mutex.take(), vole::sleep(vole::milliseconds(200)), work(pool)));
}

int steps_in_two_ticks() {
  const int before = steps;
  vTaskDelay(2);
  return steps - before;
}

// The second round needs the pool's only frame again.
// CHECK-COUNT-2: suspended 0, resumed 1, deleted after 1 round, then 0, locked 0
void direct(void* /*unused*/) {
  for (int round = 0; round < 2; round++) {
    steps = 0;
    mutex.lock();
    TaskHandle_t task = nullptr;
    xTaskCreate(wait_for_work, "work", 400, nullptr, 1, &task);
    vTaskDelay(2);
    vTaskSuspend(task);
    const int suspended = steps_in_two_ticks();
    vTaskResume(task);
    const bool resumed = steps_in_two_ticks() > 0;
    vTaskSuspend(task);
    vTaskDelete(task);
    mutex.unlock();
    const int later = steps_in_two_ticks();
    printf("suspended %d, resumed %d, deleted after %d round, then %d, locked %d\n", suspended, resumed,
           steps / round_steps, later, mutex.locked());
  }
  vTaskDelay(300);
  exit(0);
}

}  // namespace

int main() {
  xTaskCreate(direct, "direct", 800, nullptr, 4, nullptr);
  vTaskStartScheduler();
}
