// Software timers. One task runs their callbacks, and alone changes their list, on commands from a queue.
#include "freertos/layer.h"

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

extern "C" {
// Its third parameter has had several types, all of them unsigned and none wider.
// NOLINTNEXTLINE(readability-identifier-naming): the API's name.
[[gnu::weak]] void vApplicationGetTimerTaskMemory(StaticTask_t** task, StackType_t** stack, uint32_t* words);
}

struct VoleFreeRtosTimer {
  VoleFreeRtosTimer* next_active = nullptr;
  const char* name = nullptr;
  TimerCallbackFunction_t callback = nullptr;
  void* id = nullptr;
  TickType_t period = 0;
  TickType_t started = 0;
  bool is_static = false;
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

static_assert(sizeof(Message) <= VOLE_FREERTOS_COMMAND_WORDS * sizeof(StackType_t));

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
    if (message.command == vole_timer_delete) destroy(&timer);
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
  if (config().daemon_startup_hook != nullptr) config().daemon_startup_hook();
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

QueueHandle_t create_messages() {
  const uint32_t length = config().timer_queue_length;
  if (config().dynamic_allocation) return xQueueCreate(length, sizeof(Message));
  static StaticQueue_t buffer;
  StackType_t* storage = config().timer_memory + service_words() + config().timer_stack_words;
  return xQueueCreateStatic(length, sizeof(Message), reinterpret_cast<uint8_t*>(storage), &buffer);
}

TaskHandle_t create_daemon() {
  const VoleFreeRtosConfig& settings = config();
  const UBaseType_t priority = settings.timer_priority;
  if (settings.static_allocation && vApplicationGetTimerTaskMemory != nullptr) {
    StaticTask_t* buffer = nullptr;
    StackType_t* stack = nullptr;
    uint32_t words = 0;
    vApplicationGetTimerTaskMemory(&buffer, &stack, &words);
    if (static_stack_suffices(words))
      return vole_task_create_static(serve_timers, settings.timer_name, words, nullptr, priority, stack,
                                     buffer, settings.name_bytes, nullptr);
  }
  return create_service(serve_timers, settings.timer_name, settings.timer_stack_words, priority,
                        settings.timer_memory);
}

BaseType_t send(const Message& message, TickType_t ticks, BaseType_t* woken) {
  if (xTaskGetSchedulerState() != taskSCHEDULER_RUNNING) ticks = 0;
  return xTimerGetTimerDaemonTaskHandle() != nullptr
             ? vole_queue_send(messages, &message, vole_queue_back, ticks, woken)
             : pdFAIL;
}

bool may_create(TickType_t period) {
  return expect(period != 0) && xTimerGetTimerDaemonTaskHandle() != nullptr;
}

TimerHandle_t set_up(TimerHandle_t timer, const char* name, TickType_t period, BaseType_t repeats, void* id,
                     TimerCallbackFunction_t callback) {
  if (timer == nullptr) return nullptr;
  timer->name = name;
  timer->callback = callback;
  timer->id = id;
  timer->period = period;
  timer->repeats = repeats != pdFALSE;
  return timer;
}

}  // namespace

// A handler cannot start the task. So where no scheduler is started, its first command needs a timer to have
// been created.
TaskHandle_t freertos::start_timer_service() {
  if (daemon_task != nullptr || in_interrupt()) return daemon_task;
  forbid_preemption();
  if (messages == nullptr) messages = create_messages();
  if (messages != nullptr && daemon_task == nullptr) daemon_task = create_daemon();
  allow_preemption();
  return daemon_task;
}

TimerHandle_t xTimerCreate(const char* name, TickType_t period, BaseType_t repeats, void* id,
                           TimerCallbackFunction_t callback) {
  if (!may_create(period)) return nullptr;
  return set_up(create<VoleFreeRtosTimer>(), name, period, repeats, id, callback);
}

TimerHandle_t xTimerCreateStatic(const char* name, TickType_t period, BaseType_t repeats, void* id,
                                 TimerCallbackFunction_t callback, StaticTimer_t* buffer) {
  if (!expect(buffer != nullptr) || !may_create(period)) return nullptr;
  return set_up(create_in<VoleFreeRtosTimer>(buffer), name, period, repeats, id, callback);
}

BaseType_t vole_timer_command(TimerHandle_t timer, VoleTimerCommand command, TickType_t period,
                              TickType_t ticks, BaseType_t* woken) {
  if (!expect(timer != nullptr && (command != vole_timer_change_period || period != 0))) return pdFAIL;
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
  vole_uses_software_timers = true;
  return start_timer_service();
}
