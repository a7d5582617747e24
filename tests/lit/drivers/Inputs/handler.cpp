// Prints from a pin's handler, which on RISC-V traps inside a trap, while a thread blocks on the drivers.
#include <stdio.h>

#include "board.h"
#include "drivers/adc.h"
#include "drivers/pin.h"

int main() {
  constexpr vole::Pin button{2};
  constexpr vole::Adc adc{vole::board::adc};
  button.configure(vole::PinMode::input_pull_up);
  button.set_interrupt(vole::Edge::falling, [](uint8_t /*pin*/, void* /*context*/) { puts("pressed"); });
  if (adc.configure() != vole::Error::none) return 1;
  for (int round = 0; round < 2; ++round) {
    vole::block(button.wait_for_edge(vole::Edge::rising));
    puts(vole::block(adc.read()) > 0x8000 ? "released high" : "released low");
  }
}
