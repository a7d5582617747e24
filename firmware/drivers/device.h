// The chip as a whole. Each chip provides these.
#pragma once

#include "chip.h"
#include "drivers/types.h"

namespace vole {

// Both send what the console has queued first.
[[noreturn]] void reset();
[[noreturn]] void enter_bootloader();

// Once started, the watchdog resets the chip unless it is fed within each timeout. It cannot be stopped.
[[nodiscard]] Error start_watchdog(uint32_t timeout_ms);
void feed_watchdog();

// Spins for some microseconds a byte. The bytes are fit for secrets only where chip::has_secure_random.
void fill_random(Buffer buffer);

// Fills chip::device_id_size bytes that differ from board to board.
void read_device_id(uint8_t* bytes);

// Of the die, in thousandths of a degree Celsius.
int32_t read_temperature();

}  // namespace vole
