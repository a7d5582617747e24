// Prints the temperature from a TMP102 on the board's first I2C bus, once a second.
//
//   vole run -target=pico -for=3s -i2c=0x48:0=1980 examples/sensor-cpp
#include <stdio.h>

#include "board.h"
#include "drivers/i2c.h"
#include "kernel/task.h"

namespace {

constexpr uint8_t address = 0x48;
constexpr uint8_t temperature_register[] = {0};

using Pool = vole::TaskPool<1, 320>;
Pool pool;

vole::Task measure(Pool& /*pool*/, vole::I2c bus) {
  for (vole::Ticker ticker(vole::seconds(1));; co_await ticker.next()) {
    uint8_t reply[2];
    if (co_await bus.transfer(address, temperature_register, reply) != vole::Error::none) {
      puts("no reading");
      continue;
    }
    // In 256ths of a degree.
    const auto raw = static_cast<int16_t>(reply[0] << 8 | reply[1]);
    printf("%d millidegrees\n", raw * 1000 / 256);
  }
}

}  // namespace

int main() {
  constexpr vole::I2c bus = vole::i2c<0>;
  const vole::I2cConfig config{
      .frequency = 400'000, .sda = vole::board::i2c_sda, .scl = vole::board::i2c_scl};
  if (bus.configure(config) != vole::Error::none || !vole::spawn(measure(pool, bus))) return 1;
  vole::run();
}
