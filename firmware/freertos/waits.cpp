// Ticks, delays, and the lines in which tasks wait.
//
// There is no tick interrupt: the count is worked out from the clock, and a timeout is a timer for a tick's
// start.
#include "freertos/layer.h"

namespace vole::freertos {
namespace {

constexpr uint32_t second = 1'000'000'000;

int64_t first_tick_start = 0;

// At a rate such as 1024 Hz a tick is no whole number of nanoseconds, and the remainders must not add up.
uint64_t ticks_so_far() {
  const uint32_t rate = config().tick_rate;
  const auto time = static_cast<uint64_t>(now().nanoseconds - first_tick_start);
  if (second % rate == 0) return time / (second / rate);
  return time / second * rate + time % second * rate / second;
}

Duration start_of(uint64_t tick) {
  const uint32_t rate = config().tick_rate;
  const uint64_t time = second % rate == 0 ? tick * (second / rate)
                                           : tick / rate * second + (tick % rate * second + rate - 1) / rate;
  return {first_tick_start + static_cast<int64_t>(time)};
}

void sleep_until_tick(uint64_t tick) {
  Task& task = current_task();
  begin_wait(task, {}, portMAX_DELAY);
  task.timeout.start(start_of(tick), &task.thread->blocker);
  while (task.timeout.pending() && !task.aborted) block_until_woken();
  task.waiting = false;
  task.timeout.cancel();
}

bool can_take_turn(const Task& task) { return (task.thread->state & Executor::suspended) == 0; }

}  // namespace

void start_ticks() { first_tick_start = now().nanoseconds; }

Duration tick_length() { return {second / config().tick_rate}; }

void call_tick_hook(void* /*unused*/) {
  for (uint64_t tick = 1;; ++tick) {
    sleep_until_tick(tick);
    config().tick_hook();
  }
}

void begin_wait(Task& task, const Wait& how, TickType_t ticks) {
  expect(!preemption_forbidden());
  Runnable& blocker = begin_blocking();
  {
    const Lock lock;
    task.aborted = false;
    task.outlasts_suspension = how.outlasts_suspension;
    task.waiting = true;
  }
  if (ticks != portMAX_DELAY) task.timeout.start(start_of(ticks_so_far() + ticks), &blocker);
}

bool stays_in_line(Task& task, const Wait& how, bool done, bool timed) {
  const bool stays = !done && !task.aborted && (!timed || task.timeout.pending());
  if (stays) {
    how.line->add(task, Waker(task.thread->blocker));
  } else if (task.listed()) {
    how.line->remove(task);
  }
  task.line = stays ? how.line : nullptr;
  task.thread->lends_to = stays ? how.owner : nullptr;
  task.waiting = stays;
  return stays;
}

// The line is kept oldest first, since a waiter's priority may be changed or lent while it waits.
Task* wake_most_urgent(WaitList& line, BaseType_t* woken) {
  Waiter* const first = line.first();
  if (first == nullptr) return nullptr;
  Task* best = nullptr;
  Waiter* waiter = first;
  do {
    auto& task = static_cast<Task&>(*waiter);
    if (can_take_turn(task) && (best == nullptr || task.thread->priority > best->thread->priority))
      best = &task;
    waiter = waiter->next;
  } while (waiter != first);
  if (best == nullptr) return nullptr;
  uint8_t priority = best->thread->priority;
  if (first->next != first) {
    for_each_loan([&](Loan loan) {
      Task* task = tasks[loan.borrower];
      if (loan.priority <= priority || task == nullptr || task->line != &line || !task->listed() ||
          !can_take_turn(*task))
        return;
      best = task;
      priority = loan.priority;
    });
  }
  line.remove(*best);
  wake_locked(best->thread->blocker);
  if (woken != nullptr && priority > this_executor().priority) *woken = pdTRUE;
  return best;
}

void leave_line(Task& task) {
  WaitList* line = task.line;
  if (line == nullptr) return;
  task.line = nullptr;
  task.thread->lends_to = nullptr;
  if (task.listed()) {
    line->remove(task);
  } else {
    wake_most_urgent(*line, nullptr);
  }
}

void abort_wait(Task& task) {
  task.aborted = true;
  wake_locked(task.thread->blocker);
}

void forget_lines(WaitList& senders, WaitList& receivers) {
  for_each_task([&](Task& task) {
    if (task.line != &senders && task.line != &receivers) return;
    task.line->remove(task);
    task.line = nullptr;
    task.thread->lends_to = nullptr;
  });
}

}  // namespace vole::freertos

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

TickType_t xTaskGetTickCount() {
  return config().initial_tick + (is_before_start() ? 0 : static_cast<TickType_t>(ticks_so_far()));
}

void vTaskDelay(TickType_t ticks) {
  if (ticks == 0) {
    yield_thread();
  } else {
    sleep_until_tick(ticks_so_far() + ticks);
  }
}

BaseType_t xTaskDelayUntil(TickType_t* previous, TickType_t period) {
  expect(period != 0);
  const uint64_t tick = ticks_so_far();
  const TickType_t elapsed = config().initial_tick + static_cast<TickType_t>(tick) - *previous;
  *previous += period;
  if (elapsed >= period) return pdFALSE;
  sleep_until_tick(tick + (period - elapsed));
  return pdTRUE;
}

// A wait that is not FreeRTOS's, such as usleep, has no way to say that it was cut short.
BaseType_t xTaskAbortDelay(TaskHandle_t task) {
  const Lock lock;
  if (eTaskGetState(task) != eBlocked || !task->waiting) return pdFAIL;
  abort_wait(*task);
  return pdPASS;
}

void vTaskSetTimeOutState(TimeOut_t* timeout) { timeout->start = xTaskGetTickCount(); }

BaseType_t xTaskCheckForTimeOut(TimeOut_t* timeout, TickType_t* remaining) {
  if (*remaining == portMAX_DELAY) return pdFALSE;
  const TickType_t elapsed = xTaskGetTickCount() - timeout->start;
  timeout->start += elapsed;
  *remaining -= elapsed < *remaining ? elapsed : *remaining;
  return *remaining == 0 ? pdTRUE : pdFALSE;
}
