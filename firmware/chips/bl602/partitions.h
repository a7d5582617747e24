// What the vendor's boot2 hands over. A program that the ROM has started directly has no partitions.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace vole::bl602 {

// An entry of the table, as flash holds it. Addresses count from the start of flash.
struct Partition {
  uint8_t type;
  uint8_t device;
  uint8_t active_slot;
  char name[9];
  uint32_t addresses[2];
  uint32_t sizes[2];
  uint32_t length;
  uint32_t age;

  [[nodiscard]] uint32_t address() const { return addresses[active_slot % 2]; }
  [[nodiscard]] uint32_t size() const { return sizes[active_slot % 2]; }
};

// Null past the last, or if none has the name.
const Partition* partition_at(size_t index);
const Partition* find_partition(const char* name);
// The one that holds the program.
const Partition* running_partition();

// Those that the flash chip takes: boot2's, or else Winbond's.
struct FlashCommands {
  uint8_t leave_continuous_read = 0xFF;
  uint8_t erase_sector = 0x20;
  uint8_t enable_write = 0x06;
  uint8_t program = 0x02;
  uint8_t read_dual = 0xBB;
  uint8_t read_quad = 0xEB;
  uint8_t read_status = 0x05;
};

const FlashCommands& flash_commands();

// For start-up, before the heap or Bluetooth takes the memory that holds it.
void take_over_from_boot2();

}  // namespace vole::bl602
