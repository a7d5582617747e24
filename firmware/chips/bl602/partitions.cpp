#include "partitions.h"

#include <registers/sf_ctrl.h>
#include <string.h>

#include "kernel/features.h"

extern "C" {
inline bool vole_uses_boot2 = false;
}

namespace vole::bl602 {
namespace {

// The index of the table's copy in flash comes first.
constexpr uintptr_t handed_over = 0x42049C00 + 4;
constexpr size_t most_partitions = 16;
constexpr uint32_t body_offset = 0x1000;

struct TableHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t count;
  uint32_t age;
};

struct FlashSettings {
  uint32_t magic;
  uint8_t bytes[84];
};

constexpr uint32_t magic(const char (&letters)[5]) {
  return letters[0] | letters[1] << 8 | letters[2] << 16 | letters[3] << 24;
}

Partition partitions[most_partitions];
size_t partition_count = 0;
FlashCommands commands;

// Whether zlib's CRC-32 of these bytes follows them.
bool is_sound(const void* start, size_t count) {
  const auto* bytes = static_cast<const uint8_t*>(start);
  uint32_t crc = ~0U;
  for (size_t index = 0; index != count; ++index) {
    crc ^= bytes[index];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 != 0 ? 0xEDB88320 : 0);
  }
  return ~crc == *reinterpret_cast<const uint32_t*>(bytes + count);
}

}  // namespace

void take_over_from_boot2() {
  if (!vole_uses_boot2) return;
  const auto* header = reinterpret_cast<const TableHeader*>(handed_over);
  if (header->magic != magic("BFPT") || header->count > most_partitions || !is_sound(header, sizeof *header))
    return;
  const auto* entries = reinterpret_cast<const Partition*>(handed_over + sizeof *header + 4);
  if (!is_sound(entries, header->count * sizeof *entries)) return;
  partition_count = header->count;
  memcpy(partitions, entries, partition_count * sizeof *entries);
  // RAM keeps a table through a reset, even if the flash has been given other firmware since.
  if (running_partition() == nullptr) {
    partition_count = 0;
    return;
  }
  const auto* flash =
      reinterpret_cast<const FlashSettings*>(reinterpret_cast<uintptr_t>(entries + partition_count) + 4);
  if (flash->magic != magic("FCFG") || !is_sound(flash->bytes, sizeof flash->bytes)) return;
  const uint8_t* bytes = flash->bytes;
  commands = {bytes[6], bytes[17], bytes[20], bytes[21], bytes[30], bytes[34], bytes[52]};
}

const Partition* partition_at(size_t index) {
  vole_uses_boot2 = true;
  return index < partition_count ? &partitions[index] : nullptr;
}

const Partition* find_partition(const char* name) {
  for (size_t index = 0; const Partition* partition = partition_at(index); ++index) {
    if (strncmp(partition->name, name, sizeof partition->name) == 0) return partition;
  }
  return nullptr;
}

const Partition* running_partition() {
  const uint32_t start = ::bl602::sf_ctrl.sf_id0_offset().read() - body_offset;
  for (size_t index = 0; index != partition_count; ++index) {
    if (partitions[index].address() == start) return &partitions[index];
  }
  return nullptr;
}

const FlashCommands& flash_commands() {
  vole_uses_boot2 = true;
  return commands;
}

}  // namespace vole::bl602

extern "C" const vole::bl602::Partition* vole_partition_at(size_t index) {
  return vole::bl602::partition_at(index);
}
