// The probe: a device that only the explorer's boards have, through which it and a scenario talk.
//
// The firmware prints each scenario's name and declares it, and says that it is ready. The explorer takes a
// snapshot there. From it the firmware reads which scenario to run, sets that up, and opens the window in
// which it may be cut into. Each of the scenario's intrusions runs exactly once: where the explorer asks for
// it, or else when the window closes. The firmware then checks the result, and passes or exits.
#pragma once

#include <stdint.h>

namespace vole::explore {

inline constexpr uint32_t probe_address = 0xA0000000;

// Interrupts that no modelled peripheral of our chips raises, numbered as for vole_claim_interrupt.
inline constexpr int arm_probe_interrupt = 30;
inline constexpr int riscv_probe_interrupt = 79;

enum class Register : uint32_t {
  print = 0x00,         // Write a byte of text.
  declare = 0x04,       // Write how many variants the scenario has whose name was just printed.
  ready = 0x08,         // Write anything.
  scenario = 0x0C,      // Read its position among those declared.
  variant = 0x10,       // Read.
  open = 0x14,          // Write the context bits in which each intrusion may run, and `clock_matters`.
  close = 0x18,         // Write anything.
  pass = 0x1C,          // Write anything.
  requests = 0x20,      // Read, in the handler, the context bit of each intrusion that is to run on core 0.
  core_request = 0x24,  // Read the same for core 1.
  retry = 0x28,         // Write an intrusion's index, to have it asked for again once the firmware is idle.
  drive_low = 0x2C,     // Write the number of a pin.
  drive_high = 0x30,    // The same.
  type = 0x34,          // Write a byte, which then arrives at the first UART.
};

inline constexpr unsigned most_intrusions = 2;

// Where an intrusion runs. The bits of the second one lie `context_bits` above those of the first.
inline constexpr uint32_t in_handler = 1, in_thread = 2, on_other_core = 4;
inline constexpr unsigned context_bits = 3;

constexpr uint32_t contexts_of(uint32_t word, unsigned intrusion) {
  return word >> (intrusion * context_bits) & ((1U << context_bits) - 1);
}

// The scenario has timers or hardware at work, so a delay is worth trying at each place.
inline constexpr uint32_t clock_matters = 1U << (most_intrusions * context_bits);
// The scenario has an intrusion for which this build has no context.
inline constexpr uint32_t cannot_run = clock_matters << 1;

// A scenario's timers are due after one beat. A delay lasts a beat and a half.
inline constexpr uint32_t beat_milliseconds = 10;

// What is wired to the board: SPI's output to its input, and an I2C device whose register N holds N + 1.
inline constexpr uint8_t i2c_device_address = 0x50;

}  // namespace vole::explore
