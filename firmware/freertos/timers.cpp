// Software timers. One task runs their callbacks, and alone changes their tree, on commands from a queue.
#include <utility>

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
  VoleFreeRtosTimer** link = nullptr;  // what points to this one while it is active
  VoleFreeRtosTimer* children[2] = {};
  uint32_t order = 0;  // counts starts, to break ties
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

// The active timers form a skew heap: a tree in which none is due before its parent.
VoleFreeRtosTimer* first_due = nullptr;
uint32_t starts = 0;

// The count wraps round, so timers are compared by what they have left at a tick after both started.
int64_t ticks_left(const VoleFreeRtosTimer& timer, TickType_t tick) {
  return static_cast<int64_t>(timer.period) - (tick - timer.started);
}

bool is_due_before(const VoleFreeRtosTimer& one, const VoleFreeRtosTimer& other, TickType_t tick) {
  const int64_t lead = ticks_left(other, tick) - ticks_left(one, tick);
  return lead != 0 ? lead > 0 : static_cast<int32_t>(other.order - one.order) > 0;
}

// Makes one tree of two, at `link`. Swapping the children on the way keeps the average path logarithmic.
void merge(VoleFreeRtosTimer** link, VoleFreeRtosTimer* one, VoleFreeRtosTimer* other, TickType_t tick) {
  for (;;) {
    if (one == nullptr || (other != nullptr && is_due_before(*other, *one, tick))) std::swap(one, other);
    *link = one;
    if (one == nullptr) return;
    one->link = link;
    if (other == nullptr) return;
    VoleFreeRtosTimer* const rest = one->children[1];
    one->children[1] = one->children[0];
    if (one->children[1] != nullptr) one->children[1]->link = &one->children[1];
    link = &one->children[0];
    one = rest;
  }
}

void take_out(VoleFreeRtosTimer& timer, TickType_t tick) {
  merge(timer.link, timer.children[0], timer.children[1], tick);
}

void put_in(VoleFreeRtosTimer& timer, TickType_t tick) {
  timer.children[0] = timer.children[1] = nullptr;
  timer.order = ++starts;
  merge(&first_due, first_due, &timer, tick);
}

void obey(const Message& message) {
  if (message.function != nullptr) {
    message.function(message.subject, message.number);
    return;
  }
  auto& timer = *static_cast<VoleFreeRtosTimer*>(message.subject);
  const TickType_t tick = xTaskGetTickCount();
  if (timer.active) take_out(timer, tick);
  if (message.command == vole_timer_stop || message.command == vole_timer_delete) {
    timer.active = false;
    if (message.command == vole_timer_delete) destroy(&timer);
    return;
  }
  if (message.command == vole_timer_change_period) timer.period = message.number;
  timer.started = message.sent;
  put_in(timer, tick);
  timer.active = true;
}

void serve_timers(void* /*unused*/) {
  if (config().daemon_startup_hook != nullptr) config().daemon_startup_hook();
  for (;;) {
    const TickType_t tick = xTaskGetTickCount();
    VoleFreeRtosTimer* const next = first_due;
    const int64_t soonest = next != nullptr ? ticks_left(*next, tick) : portMAX_DELAY;
    Message message{};
    if (xQueueReceive(messages, &message, soonest > 0 ? static_cast<TickType_t>(soonest) : 0) == pdPASS) {
      obey(message);
    } else if (next != nullptr && soonest <= 0) {
      take_out(*next, tick);
      if (next->repeats) {
        next->started += next->period;
        put_in(*next, tick);
      } else {
        next->active = false;
      }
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
