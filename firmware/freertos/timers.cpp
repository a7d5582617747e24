// Software timers. One task runs their callbacks, and alone changes their list, on commands from a queue.
#include "freertos/layer.h"

struct VoleFreeRtosTimer {
  VoleFreeRtosTimer* next_active = nullptr;
  const char* name = nullptr;
  TimerCallbackFunction_t callback = nullptr;
  void* id = nullptr;
  TickType_t period = 0;
  TickType_t started = 0;
  bool repeats = false;
  volatile bool active = false;
};

namespace {

struct Message {
  PendedFunction_t function;  // if null, the rest is a command
  void* subject;
  uint32_t number;  // the function's second argument, or a new period
  TickType_t sent;
  VoleTimerCommand command;
};

QueueHandle_t messages = nullptr;
TaskHandle_t daemon_task = nullptr;
VoleFreeRtosTimer* first_active = nullptr;

void deactivate(VoleFreeRtosTimer& timer) {
  if (!timer.active) return;
  VoleFreeRtosTimer** link = &first_active;
  while (*link != &timer) link = &(*link)->next_active;
  *link = timer.next_active;
  timer.active = false;
}

void obey(const Message& message) {
  if (message.function != nullptr) {
    message.function(message.subject, message.number);
    return;
  }
  auto& timer = *static_cast<VoleFreeRtosTimer*>(message.subject);
  if (message.command == vole_timer_stop || message.command == vole_timer_delete) {
    deactivate(timer);
    if (message.command == vole_timer_delete) vPortFree(&timer);
    return;
  }
  if (message.command == vole_timer_change_period) timer.period = message.number;
  timer.started = message.sent;
  if (timer.active) return;
  timer.next_active = first_active;
  first_active = &timer;
  timer.active = true;
}

void serve_timers(void* /*unused*/) {
  for (;;) {
    const TickType_t tick = xTaskGetTickCount();
    VoleFreeRtosTimer* next = nullptr;
    int64_t soonest = portMAX_DELAY;
    for (VoleFreeRtosTimer* timer = first_active; timer != nullptr; timer = timer->next_active) {
      const int64_t left = static_cast<int64_t>(timer->period) - (tick - timer->started);
      if (left > soonest) continue;
      soonest = left;
      next = timer;
    }
    Message message{};
    if (xQueueReceive(messages, &message, soonest > 0 ? static_cast<TickType_t>(soonest) : 0) == pdPASS) {
      obey(message);
    } else if (next != nullptr && soonest <= 0) {
      next->started += next->period;
      if (!next->repeats) deactivate(*next);
      next->callback(next);
    }
  }
}

// A handler cannot start the task, so its first command needs a timer to have been created.
bool start_daemon() {
  if (daemon_task != nullptr || vole::in_interrupt()) return daemon_task != nullptr;
  const VoleFreeRtosConfig& config = vole_freertos_config;
  vTaskSuspendAll();
  if (messages == nullptr) messages = xQueueCreate(config.timer_queue_length, sizeof(Message));
  if (messages != nullptr && daemon_task == nullptr) {
    xTaskCreate(serve_timers, "Tmr Svc", config.timer_stack_words, nullptr, config.timer_priority,
                &daemon_task);
  }
  xTaskResumeAll();
  return daemon_task != nullptr;
}

BaseType_t send(const Message& message, TickType_t ticks, BaseType_t* woken) {
  if (xTaskGetSchedulerState() != taskSCHEDULER_RUNNING) ticks = 0;
  return start_daemon() ? vole_queue_send(messages, &message, vole_queue_back, ticks, woken) : pdFAIL;
}

}  // namespace

TimerHandle_t xTimerCreate(const char* name, TickType_t period, BaseType_t repeats, void* id,
                           TimerCallbackFunction_t callback) {
  auto* timer = period != 0 && start_daemon() ? vole::freertos::create<VoleFreeRtosTimer>() : nullptr;
  if (timer == nullptr) return nullptr;
  timer->name = name;
  timer->callback = callback;
  timer->id = id;
  timer->period = period;
  timer->repeats = repeats != pdFALSE;
  return timer;
}

BaseType_t vole_timer_command(TimerHandle_t timer, VoleTimerCommand command, TickType_t period,
                              TickType_t ticks, BaseType_t* woken) {
  if (command == vole_timer_change_period && period == 0) return pdFAIL;
  return send({nullptr, timer, period, xTaskGetTickCount(), command}, ticks, woken);
}

BaseType_t vole_timer_pend(PendedFunction_t function, void* first, uint32_t second, TickType_t ticks,
                           BaseType_t* woken) {
  return send({function, first, second, 0, vole_timer_start}, ticks, woken);
}

BaseType_t xTimerIsTimerActive(TimerHandle_t timer) { return timer->active ? pdTRUE : pdFALSE; }
void* pvTimerGetTimerID(TimerHandle_t timer) { return timer->id; }
void vTimerSetTimerID(TimerHandle_t timer, void* id) { timer->id = id; }
const char* pcTimerGetName(TimerHandle_t timer) { return timer->name; }
TickType_t xTimerGetPeriod(TimerHandle_t timer) { return timer->period; }
TickType_t xTimerGetExpiryTime(TimerHandle_t timer) { return timer->started + timer->period; }
BaseType_t xTimerGetReloadMode(TimerHandle_t timer) { return timer->repeats ? pdTRUE : pdFALSE; }
void vTimerSetReloadMode(TimerHandle_t timer, BaseType_t repeats) { timer->repeats = repeats != pdFALSE; }

TaskHandle_t xTimerGetTimerDaemonTaskHandle() {
  start_daemon();
  return daemon_task;
}
