// Each driver's operation is abandoned at any point, by a signal that wins a select. In the second variant
// another thread wants the same driver meanwhile.
#include "../buses.h"
#include "kernel/combine.h"
#include "kernel/signal.h"

namespace vole::explore {
namespace {

// Returns the operation's result, unless it was abandoned. `buffer` is what it fills.
template <Operation Op>
auto abandon(Op operation, Buffer buffer, void (*use)()) {
  Signal stop;
  std::optional<detail::ValueOf<Op>> result;
  const auto body = [&] {
    const auto outcome = block(select(stop.wait(), std::move(operation)));
    if (outcome.index() == 1) result = std::get<1>(outcome);
  };
  const auto interrupt = [&] { stop.wake(); };
  if (variant == 0) {
    race_timed(body, {anywhere(interrupt)});
  } else {
    race(body, {anywhere(interrupt), threaded([&] { use(); })});
  }
  if (!result) expect_left_alone(buffer);
  use();
  return result;
}

const Scenario i2c_read("driver/i2c", 2, [] {
  configure_i2c();
  const uint8_t first_register[] = {0};
  uint8_t in[6] = {};
  if (const auto error = abandon(i2c<0>.transfer(i2c_device_address, first_register, in), in, use_i2c))
    expect(*error == Error::none && in[0] == 1 && in[5] == 6, "I2C read other bytes than the device has");
});

const Scenario i2c_absent("driver/i2c-no-device", 1, [] {
  configure_i2c();
  uint8_t in[2] = {};
  if (const auto error = abandon(i2c<0>.transfer(i2c_device_address + 1, {}, in), in, use_i2c))
    expect(*error == Error::no_device, "a device answered that is not there");
});

const Scenario spi_exchange("driver/spi", 2, [] {
  configure_spi();
  uint8_t in[sizeof spi_pattern] = {};
  if (const auto error = abandon(spi<0>.transfer(spi_pattern, in), in, use_spi))
    expect(*error == Error::none && __builtin_memcmp(in, spi_pattern, sizeof in) == 0,
           "SPI read other bytes than it sent");
});

const Scenario adc_read("driver/adc", 2, [] {
  configure_adc();
  if (const auto value = abandon(Adc{board::adc}.read(), {}, use_adc))
    expect(*value > 0xC000, "the ADC read another voltage");
});

// The queue is full, so the write has to wait.
const Scenario uart_write("driver/uart-write", 1, [] {
  static const uint8_t bytes[160] = {};
  configure_uart();
  require_success(block(uart<0>.write(bytes)));
  if (const auto error = abandon(uart<0>.write({bytes, 8}), {}, use_uart)) require_success(*error);
});

const Scenario uart_read("driver/uart-read", 1, [] {
  configure_uart();
  Signal stop;
  uint8_t byte = 0;
  bool was_read = false;
  race_timed([&] { was_read = block(select(stop.wait(), uart<0>.read({&byte, 1}))).index() == 1; },
             {anywhere([&] { stop.wake(); }), anywhere([] { explore_write(Register::type, 'a'); })});
  if (!was_read) block(uart<0>.read({&byte, 1}));
  expect(byte == 'a', "an abandoned read took a byte");
  use_uart();
});

void raise_pin() { explore_write(Register::drive_high, input_pin.number); }

const Scenario pin_abandoned("driver/pin", 2, [] {
  configure_pin();
  Signal stop;
  race(
      [&] {
        block(select(stop.wait(),
                     variant == 0 ? input_pin.wait_for_high() : input_pin.wait_for_edge(Edge::any)));
      },
      {anywhere([&] { stop.wake(); }), anywhere([] { raise_pin(); })});
  explore_write(Register::drive_low, input_pin.number);
  block(input_pin.wait_for_low());
});

const Scenario pin_waiters("driver/pin-two-waiters", 1, [] {
  configure_pin();
  const auto wait = [] { block(input_pin.wait_for_high()); };
  race(wait, {threaded(wait), anywhere([] { raise_pin(); })});
});

}  // namespace
}  // namespace vole::explore
