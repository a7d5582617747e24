// A task is deleted or suspended anywhere on its way into each kind of wait, in it, and on its way out.
// Afterwards what it waited for must work for others, and nothing may point into its stack.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../buses.h"
#include "kernel/channel.h"
#include "kernel/mutex.h"
#include "kernel/signal.h"
#include "kernel/timeout.h"
#include "support.h"

namespace vole::explore {
namespace {

struct Wait {
  void (*prepare)();
  void (*wait)();     // The victim calls this.
  void (*end)();      // Main then calls this, which lets the wait end.
  void (*recheck)();  // Requires that others can use what the victim waited for.
};

const Wait* current = nullptr;
TaskHandle_t victim = nullptr;
volatile bool victim_deleted = false;
volatile bool victim_done = false;

QueueHandle_t queue = nullptr;
SemaphoreHandle_t semaphore = nullptr;
EventGroupHandle_t group = nullptr;
Mutex mutex;
Signal signal;
Channel<uint32_t, 1> channel;

void nothing() {}
void let_time_pass() { vTaskDelay(2 * beat_ticks); }

void run_victim(void* /*unused*/) {
  ulTaskNotifyTake(pdTRUE, portMAX_DELAY);
  current->wait();
  victim_done = true;
  vTaskSuspend(nullptr);
}

// Takes the memory that a deleted task had, and requires that nobody writes to it as time passes.
void expect_memory_at_rest() {
  constexpr size_t sizes[] = {1024, 512, 256, 256, 128, 128};
  uint32_t* blocks[sizeof sizes / sizeof *sizes] = {};
  for (size_t index = 0; const size_t size : sizes) {
    blocks[index] = static_cast<uint32_t*>(malloc(size));
    expect(blocks[index] != nullptr, "an allocation failed");
    memset(blocks[index++], 0xEE, size);
  }
  let_time_pass();
  current->recheck();
  for (size_t index = 0; const size_t size : sizes) {
    const volatile uint32_t* words = blocks[index++];
    for (size_t word = 0; word < size / 4; ++word)
      expect(words[word] == 0xEEEEEEEE, "freed memory was written");
  }
}

void start_victim(const Wait& wait) {
  current = &wait;
  wait.prepare();
  victim = start_task(run_victim);
}

void go_through_wait() {
  vTaskSuspendAll();
  if (!victim_deleted) xTaskNotifyGive(victim);
  xTaskResumeAll();
  current->end();
}

// In the second variant it has been suspended for a while by then.
void delete_victim(const Wait& wait) {
  start_victim(wait);
  const auto remove = [] {
    if (variant == 1) {
      vTaskSuspend(victim);
      vTaskDelay(1);
    }
    victim_deleted = true;
    vTaskDelete(victim);
  };
  if (variant == 0) {
    race_timed([] { go_through_wait(); }, {threaded(remove)});
  } else {
    race([] { go_through_wait(); }, {threaded(remove)});
  }
  expect_memory_at_rest();
}

// A suspended task must hold up nobody's malloc, and finish its wait once it is resumed.
void suspend_victim(const Wait& wait) {
  start_victim(wait);
  race_timed([] { go_through_wait(); }, {threaded([] {
               const bool was_done = victim_done;
               vTaskSuspend(victim);
               void* volatile memory = malloc(32);
               free(memory);
               vTaskDelay(3 * beat_ticks);
               expect(victim_done == was_done, "a suspended task ran");
               vTaskResume(victim);
             })});
  let_time_pass();
  expect(victim_done, "a resumed task did not finish its wait");
  wait.recheck();
}

template <const Wait& Kind>
struct Scenarios {
  Scenarios(const char* deleting_name, const char* suspending_name)
      : deleting(deleting_name, 2, [] { delete_victim(Kind); }),
        suspending(suspending_name, 1, [] { suspend_victim(Kind); }) {}

  Scenario deleting;
  Scenario suspending;
};

constexpr Wait delay{nothing, [] { vTaskDelay(beat_ticks); }, let_time_pass, nothing};
const Scenarios<delay> in_delay("delete/delay", "suspend/delay");

constexpr Wait c_sleep{nothing, [] { usleep(1000 * beat_milliseconds); }, let_time_pass, nothing};
const Scenarios<c_sleep> in_c_sleep("delete/usleep", "suspend/usleep");

void make_queue() { queue = xQueueCreate(1, sizeof(uint32_t)); }

void use_queue() {
  receive(queue, 0);
  expect(receive(queue, 1) == 0, "a queue holds too much");
  send(queue, 7);
  expect(receive(queue, 0) == 7, "a queue lost a value");
}

constexpr Wait queue_receive{make_queue,
                             [] { expect(receive(queue, 20 * beat_ticks) == 1, "a value was lost"); },
                             [] { send(queue, 1); }, use_queue};
const Scenarios<queue_receive> in_queue_receive("delete/queue-receive", "suspend/queue-receive");

constexpr Wait queue_send{[] { make_queue(), send(queue, 1); }, [] { send(queue, 2); },
                          [] { expect(receive(queue, 0) == 1, "a value was lost"); }, use_queue};
const Scenarios<queue_send> in_queue_send("delete/queue-send", "suspend/queue-send");

constexpr Wait semaphore_take{[] { semaphore = xSemaphoreCreateBinary(); },
                              [] { xSemaphoreTake(semaphore, portMAX_DELAY); }, [] { give(semaphore); },
                              [] {
                                give(semaphore);
                                expect(xSemaphoreTake(semaphore, 0) == pdTRUE, "a semaphore lost a count");
                              }};
const Scenarios<semaphore_take> in_semaphore("delete/semaphore", "suspend/semaphore");

// FreeRTOS leaves a mutex locked if its holder is deleted. So main keeps this one, and the wait times out.
constexpr Wait mutex_take{[] { xSemaphoreTake(semaphore = xSemaphoreCreateMutex(), 0); },
                          [] { xSemaphoreTake(semaphore, beat_ticks); }, let_time_pass,
                          [] {
                            expect(uxTaskPriorityGet(nullptr) == 0, "a lent priority stayed");
                            xSemaphoreGive(semaphore);
                            expect(xSemaphoreGetMutexHolder(semaphore) == nullptr,
                                   "a mutex has a waiter left");
                          }};
const Scenarios<mutex_take> in_mutex("delete/mutex", "suspend/mutex");

constexpr Wait notification{nothing, [] { ulTaskNotifyTake(pdTRUE, beat_ticks); }, let_time_pass, nothing};
const Scenarios<notification> in_notification("delete/notification", "suspend/notification");

constexpr Wait event_bits{
    [] { group = xEventGroupCreate(); }, [] { xEventGroupWaitBits(group, 1, pdTRUE, pdTRUE, portMAX_DELAY); },
    [] { set_bits(group, 1); },
    [] { expect(xEventGroupSetBits(group, 1) == 1, "an event group has a waiter left"); }};
const Scenarios<event_bits> in_event_group("delete/event-group", "suspend/event-group");

constexpr Wait allocation{nothing,
                          [] {
                            void* volatile memory = malloc(48);
                            free(memory);
                          },
                          nothing, nothing};
const Scenarios<allocation> in_allocation("delete/malloc", "suspend/malloc");

const char* volatile no_text = "";
void print_nothing() { printf("%s%s", no_text, no_text); }
constexpr Wait printing{nothing, print_nothing, nothing, print_nothing};
const Scenarios<printing> in_printf("delete/printf", "suspend/printf");

constexpr Wait kernel_mutex{[] { mutex.lock(); }, [] { block(with_timeout(mutex.take(), beat)); },
                            let_time_pass,
                            [] {
                              mutex.unlock();
                              expect(!mutex.locked(), "a mutex has a waiter left");
                            }};
const Scenarios<kernel_mutex> in_kernel_mutex("delete/kernel-mutex", "suspend/kernel-mutex");

constexpr Wait kernel_signal{nothing, [] { block(signal.wait()); }, [] { signal.wake(); },
                             [] { signal.wake(), block(signal.wait()); }};
const Scenarios<kernel_signal> in_kernel_signal("delete/kernel-signal", "suspend/kernel-signal");

constexpr Wait kernel_channel{nothing, [] { block(channel.receive()); }, [] { channel.try_send(1); },
                              [] {
                                channel.try_receive();
                                expect(channel.try_send(2) && channel.try_receive() == 2U,
                                       "a channel has a waiter left");
                              }};
const Scenarios<kernel_channel> in_kernel_channel("delete/kernel-channel", "suspend/kernel-channel");

constexpr Wait i2c_transfer{configure_i2c, use_i2c, let_time_pass, use_i2c};
const Scenarios<i2c_transfer> in_i2c("delete/i2c", "suspend/i2c");

constexpr Wait spi_transfer{configure_spi, use_spi, let_time_pass, use_spi};
const Scenarios<spi_transfer> in_spi("delete/spi", "suspend/spi");

constexpr Wait adc_reading{configure_adc, use_adc, let_time_pass, use_adc};
const Scenarios<adc_reading> in_adc("delete/adc", "suspend/adc");

uint8_t typed = 0;
constexpr Wait uart_read{configure_uart, [] { block(uart<0>.read({&typed, 1})); },
                         [] { explore_write(Register::type, 'a'), let_time_pass(); },
                         [] { static_cast<void>(uart<0>.try_read({&typed, 1})), use_uart(); }};
const Scenarios<uart_read> in_uart("delete/uart-read", "suspend/uart-read");

constexpr Wait pin_level{
    configure_pin, [] { block(input_pin.wait_for_high()); },
    [] { explore_write(Register::drive_high, input_pin.number); },
    [] { explore_write(Register::drive_low, input_pin.number), block(input_pin.wait_for_low()); }};
const Scenarios<pin_level> in_pin("delete/pin", "suspend/pin");

}  // namespace
}  // namespace vole::explore
