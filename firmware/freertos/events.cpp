// Notifications and event groups. Suspending a task ends its wait for either.
#include "freertos/layer.h"

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

namespace {

void check_index(UBaseType_t index) {
  expect(index < config().notifications);
  if (index >= VOLE_FREERTOS_NOTIFICATIONS) fatal("a task has no notification with that index");
}

}  // namespace

BaseType_t xTaskNotifyAndQueryIndexedFromISR(TaskHandle_t task, UBaseType_t index, uint32_t value,
                                             eNotifyAction action, uint32_t* previous, BaseType_t* woken) {
  check_index(index);
  const Lock lock;
  uint32_t& held = task->notified_values[index];
  if (previous != nullptr) *previous = held;
  if (action == eSetValueWithoutOverwrite && task->notified[index]) return pdFAIL;
  if (action == eSetBits) {
    held |= value;
  } else if (action == eIncrement) {
    ++held;
  } else if (action != eNoAction) {
    held = value;
  }
  task->notified[index] = true;
  wake_most_urgent(task->notification_waiter, woken);
  return pdPASS;
}

BaseType_t xTaskNotifyWaitIndexed(UBaseType_t index, uint32_t clear_on_entry, uint32_t clear_on_exit,
                                  uint32_t* value, TickType_t ticks) {
  check_index(index);
  Task& task = current_task();
  const auto attempt = [&] {
    uint32_t& held = task.notified_values[index];
    const bool notified = task.notified[index];
    if (!notified) held &= ~clear_on_entry;
    if (value != nullptr) *value = held;
    if (notified) held &= ~clear_on_exit;
    task.notified[index] = false;
    return notified;
  };
  return wait({.line = &task.notification_waiter}, ticks, attempt) ? pdTRUE : pdFALSE;
}

uint32_t ulTaskNotifyTakeIndexed(UBaseType_t index, BaseType_t clear, TickType_t ticks) {
  check_index(index);
  Task& task = current_task();
  uint32_t taken = 0;
  bool has_looked = false;
  wait({.line = &task.notification_waiter}, ticks, [&] {
    // A notification that comes during the call ends it, even if it leaves the value at 0.
    const bool arrived = has_looked && task.notified[index];
    has_looked = true;
    taken = task.notified_values[index];
    task.notified[index] = false;
    if (taken != 0) task.notified_values[index] = clear != pdFALSE ? 0 : taken - 1;
    return taken != 0 || arrived;
  });
  return taken;
}

BaseType_t xTaskNotifyStateClearIndexed(TaskHandle_t task, UBaseType_t index) {
  check_index(index);
  bool& notified = (task != nullptr ? *task : current_task()).notified[index];
  const Lock lock;
  const bool was = notified;
  notified = false;
  return was ? pdTRUE : pdFALSE;
}

uint32_t ulTaskNotifyValueClearIndexed(TaskHandle_t task, UBaseType_t index, uint32_t bits) {
  check_index(index);
  uint32_t& held = (task != nullptr ? *task : current_task()).notified_values[index];
  const Lock lock;
  const uint32_t before = held;
  held &= ~bits;
  return before;
}

struct VoleFreeRtosEvents {
  WaitList waiters;
  EventBits_t bits = 0;
  bool is_static = false;
};

namespace {

bool satisfies(EventBits_t bits, const Task& task) {
  return task.wants_all ? (bits & task.wanted_bits) == task.wanted_bits : (bits & task.wanted_bits) != 0;
}

// Every waiter is judged by the same bits, before any of them clears some. Needs the lock.
void set_bits(VoleFreeRtosEvents& group, EventBits_t bits, BaseType_t* woken) {
  group.bits |= bits;
  const EventBits_t seen = group.bits;
  WaitList remaining;
  while (!group.waiters.empty()) {
    auto& task = static_cast<Task&>(*group.waiters.first());
    if (!satisfies(seen, task)) {
      group.waiters.remove(task);
      remaining.add(task, Waker(*task.task));
      continue;
    }
    task.granted = true;
    task.granted_bits = seen;
    task.line = nullptr;
    if (task.clears_bits) group.bits &= ~task.wanted_bits;
    if (woken != nullptr && task.thread->priority > this_executor().priority) *woken = pdTRUE;
    group.waiters.wake_first();
  }
  group.waiters = remaining;
}

// Sets `own_bits` in the same step as it joins the waiters, or finds that it need not.
EventBits_t wait_for_bits(VoleFreeRtosEvents& group, EventBits_t own_bits, EventBits_t wanted, bool clears,
                          bool all, TickType_t ticks) {
  expect(wanted != 0);
  Task& task = current_task();
  task.wanted_bits = wanted;
  task.wants_all = all;
  task.clears_bits = clears;
  task.granted = false;
  task.awaited_group = &group;
  wait({.line = &group.waiters}, ticks, [&] {
    if (task.granted) return true;
    task.granted_bits = group.bits | own_bits;
    const bool satisfied = satisfies(task.granted_bits, task);
    if (!satisfied && ticks != 0 && !task.waiting) return false;
    if (own_bits != 0) set_bits(group, own_bits, nullptr);
    own_bits = 0;
    if (satisfied && clears) group.bits &= ~wanted;
    task.granted = satisfied;
    return satisfied;
  });
  task.awaited_group = nullptr;
  return task.granted_bits;
}

}  // namespace

EventGroupHandle_t xEventGroupCreate() { return create<VoleFreeRtosEvents>(); }

EventGroupHandle_t xEventGroupCreateStatic(StaticEventGroup_t* buffer) {
  return expect(buffer != nullptr) ? create_in<VoleFreeRtosEvents>(buffer) : nullptr;
}

// Its waiters return 0, those too that are suspended or have yet to join the line.
void vEventGroupDelete(EventGroupHandle_t group) {
  forbid_preemption();
  for_each_task([&](Task& task) {
    if (task.awaited_group != group || task.granted) return;
    task.granted = true;
    task.granted_bits = 0;
    task.line = nullptr;
    group->waiters.remove(task);
    if (task.waiting) wake_locked(task.thread->blocker);
  });
  allow_preemption();
  destroy(group);
}

EventBits_t xEventGroupSetBits(EventGroupHandle_t group, EventBits_t bits) {
  xEventGroupSetBitsFromISR(group, bits, nullptr);
  return xEventGroupGetBits(group);
}

BaseType_t xEventGroupSetBitsFromISR(EventGroupHandle_t group, EventBits_t bits, BaseType_t* woken) {
  const Lock lock;
  set_bits(*group, bits, woken);
  return pdPASS;
}

EventBits_t xEventGroupClearBits(EventGroupHandle_t group, EventBits_t bits) {
  const Lock lock;
  const EventBits_t before = group->bits;
  group->bits &= ~bits;
  return before;
}

EventBits_t xEventGroupWaitBits(EventGroupHandle_t group, EventBits_t bits, BaseType_t clear_on_exit,
                                BaseType_t wait_for_all, TickType_t ticks) {
  return wait_for_bits(*group, 0, bits, clear_on_exit != pdFALSE, wait_for_all != pdFALSE, ticks);
}

EventBits_t xEventGroupSync(EventGroupHandle_t group, EventBits_t set, EventBits_t bits, TickType_t ticks) {
  return wait_for_bits(*group, set, bits, true, true, ticks);
}
