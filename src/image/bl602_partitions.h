// The partition table that the vendor's boot2 reads. docs/bl602-images.md gives its layout.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vole::image::bl602 {

// Flash holds two copies, and boot2 takes the valid one of greater age.
inline constexpr std::array<uint32_t, 2> table_offsets{0xe000, 0xf000};
inline constexpr uint8_t firmware_partition = 0;  // A type.
inline constexpr size_t most_partitions = 16, longest_name = 8;

// A partition has two slots, so that an update can be written beside what runs.
struct Partition {
  uint8_t type = 0;
  uint8_t device = 0;
  uint8_t active_slot = 0;
  std::string name;
  std::array<uint32_t, 2> addresses{};
  std::array<uint32_t, 2> sizes{};
  uint32_t length = 0;  // Of a compressed image.
  uint32_t age = 0;
  bool operator==(const Partition&) const = default;
};

struct PartitionTable {
  uint16_t version = 0;
  uint32_t age = 0;
  std::vector<Partition> partitions;
  bool operator==(const PartitionTable&) const = default;
};

bool is_partition_table(std::span<const uint8_t> bytes);
// Takes bytes that begin with a table. Throws Error with the reason.
PartitionTable read_partition_table(std::span<const uint8_t> bytes);
std::string write_partition_table(const PartitionTable& table);

// Also checks that no two partitions overlap. Throws Error with the file and line.
PartitionTable parse_partition_toml(std::string_view text, const std::string& path);

}  // namespace vole::image::bl602
