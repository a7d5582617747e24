// Either core can write the flash while the other runs from it. The simulator stops on a fetch during a write.
// RUN: %run -target=pico -serial=uart %s | FileCheck %s
// CHECK: core 0 wrote 1, core 1 wrote 1, and each saw the other go on
#include <stdio.h>

#include "drivers/flash.h"
#include "kernel/thread.h"

namespace {

vole::Thread<2048, 1> second;
volatile uint32_t spins = 0;
volatile int turn = 0;
volatile bool second_wrote = false;

bool round_trip(size_t block) {
  const uint8_t written[] = {1, 2, static_cast<uint8_t>(block)};
  uint8_t read[3] = {};
  const size_t offset = block * vole::flash::erase_size;
  const bool done = vole::flash::erase(block, 1) == vole::Error::none &&
                    vole::flash::write(offset, written) == vole::Error::none &&
                    vole::flash::read(offset, read) == vole::Error::none;
  for (const uint32_t seen = spins; spins == seen;) {
  }
  return done && read[1] == 2 && read[2] == block;
}

void spin_during(int awaited) {
  while (turn == awaited) spins = spins + 1;
}

}  // namespace

int main() {
  second.start({}, [](void* /*unused*/) {
    spin_during(0);
    second_wrote = round_trip(4);
    turn = 2;
  });
  const bool first_wrote = round_trip(3);
  turn = 1;
  spin_during(1);
  printf("core 0 wrote %d, core 1 wrote %d, and each saw the other go on\n", first_wrote, second_wrote);
}
