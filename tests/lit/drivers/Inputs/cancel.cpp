// Abandons each kind of wait, and meets an I2C bus that is held low. The drivers must work afterwards.
//
//   vole run -target=pico cancel.cpp, as ../buses.test has it
#include <stdio.h>

#include "board.h"
#include "drivers/i2c.h"
#include "drivers/serial.h"
#include "drivers/spi.h"
#include "kernel/task.h"
#include "kernel/timeout.h"

namespace {

using namespace vole;
using Pool = TaskPool<1, 2048>;
Pool pool;
uint8_t large[4000];

const char* name(Error error) {
  switch (error) {
    case Error::none: return "ok";
    case Error::bus_fault: return "bus fault";
    case Error::timeout: return "timeout";
    default: return "other";
  }
}

Task test(Pool& /*pool*/) {
  constexpr uint8_t first_register[] = {0};
  uint8_t reply[2] = {};
  const Pin pin{2};
  pin.configure(PinMode::input_pull_up);
  printf("pin in time: %d\n", co_await with_timeout(pin.wait_for_low(), milliseconds(1)));
  printf("input in time: %d\n", (co_await with_timeout(console.read(reply), milliseconds(1))).has_value());

  const auto read =
      co_await with_timeout(i2c<0>.transfer(0x50, first_register, {large, 200}), milliseconds(2));
  printf("I2C in time: %d\n", read.has_value());
  Error error = co_await i2c<0>.transfer(0x50, first_register, reply);
  printf("then: %s %x %x\n", name(error), reply[0], reply[1]);

  co_await sleep_until(milliseconds(110));
  printf("data held: %s\n", name(co_await i2c<0>.transfer(0x50, first_register, reply)));
  co_await sleep_until(milliseconds(188));
  printf("clock held meanwhile: %s\n", name(co_await i2c<0>.transfer(0x50, first_register, {large, 200})));
  co_await sleep_until(milliseconds(910));
  error = co_await i2c<0>.transfer(0x50, first_register, {reply, 1});
  printf("let go: %s %x\n", name(error), reply[0]);

  if (spi<0>.configure({1'000'000, board::spi_sck, board::spi_sdo, board::spi_sdi}) != Error::none) co_return;
  large[sizeof large - 1] = 1;
  printf("SPI in time: %d\n",
         (co_await with_timeout(spi<0>.transfer({}, large), milliseconds(2))).has_value());
  co_await sleep(milliseconds(50));
  constexpr uint8_t pattern[] = {0x12, 0x34};
  error = co_await spi<0>.transfer(pattern, reply);
  printf("then: %s %x %x, buffer left alone: %d\n", name(error), reply[0], reply[1], large[sizeof large - 1]);

  co_await pin.wait_for_low();
  puts("pin low");
  vole_exit(0);
}

}  // namespace

int main() {
  if (i2c<0>.configure({100'000, board::i2c_sda, board::i2c_scl}) != Error::none || !spawn(test(pool)))
    return 1;
  run();
}
