#include "image/bl602_partitions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <cstring>

#include "support/error.h"

namespace vole::image::bl602 {
namespace {

using namespace llvm::support::endian;

constexpr std::string_view magic = "BFPT";
constexpr size_t version_at = 4, count_at = 6, table_age_at = 8, crc_at = 12, entries_at = 16,
                 entry_size = 36;
constexpr size_t name_at = 3, addresses_at = 12, sizes_at = 20, length_at = 28, age_at = 32;

uint32_t crc_of(std::span<const uint8_t> bytes, size_t start, size_t end) {
  return llvm::crc32(llvm::ArrayRef(bytes.data() + start, end - start));
}

Partition read_entry(const uint8_t* entry) {
  if (entry[2] > 1) throw Error("a partition's active slot is neither 0 nor 1");
  return {.type = entry[0],
          .device = entry[1],
          .active_slot = entry[2],
          .name = {entry + name_at, std::find(entry + name_at, entry + name_at + longest_name, 0)},
          .addresses = {read32le(entry + addresses_at), read32le(entry + addresses_at + 4)},
          .sizes = {read32le(entry + sizes_at), read32le(entry + sizes_at + 4)},
          .length = read32le(entry + length_at),
          .age = read32le(entry + age_at)};
}

void write_entry(uint8_t* entry, const Partition& partition) {
  std::ranges::copy(std::array{partition.type, partition.device, partition.active_slot}, entry);
  std::ranges::copy(partition.name.substr(0, longest_name), entry + name_at);
  for (size_t slot = 0; slot < 2; ++slot) {
    write32le(entry + addresses_at + (4 * slot), partition.addresses[slot]);
    write32le(entry + sizes_at + (4 * slot), partition.sizes[slot]);
  }
  write32le(entry + length_at, partition.length);
  write32le(entry + age_at, partition.age);
}

}  // namespace

bool is_partition_table(std::span<const uint8_t> bytes) {
  return bytes.size() >= magic.size() && std::memcmp(bytes.data(), magic.data(), magic.size()) == 0;
}

PartitionTable read_partition_table(std::span<const uint8_t> bytes) {
  if (!is_partition_table(bytes)) throw Error("it does not begin with a partition table (BFPT)");
  if (bytes.size() < entries_at) throw Error("the partition table is cut short");
  if (read32le(&bytes[crc_at]) != crc_of(bytes, 0, crc_at))
    throw Error("the CRC of the partition table's header is wrong");
  const size_t count = read16le(&bytes[count_at]);
  if (count > most_partitions)
    throw Error("the partition table has more than " + std::to_string(most_partitions) + " entries");
  const size_t end = entries_at + (count * entry_size);
  if (bytes.size() < end + 4) throw Error("the partition table is cut short");
  if (read32le(&bytes[end]) != crc_of(bytes, entries_at, end))
    throw Error("the CRC of the partition table's entries is wrong");
  PartitionTable table{.version = read16le(&bytes[version_at]), .age = read32le(&bytes[table_age_at])};
  for (size_t at = entries_at; at < end; at += entry_size) table.partitions.push_back(read_entry(&bytes[at]));
  return table;
}

std::string write_partition_table(const PartitionTable& table) {
  const size_t end = entries_at + (table.partitions.size() * entry_size);
  std::vector<uint8_t> bytes(end + 4);
  std::ranges::copy(magic, bytes.begin());
  write16le(&bytes[version_at], table.version);
  write16le(&bytes[count_at], table.partitions.size());
  write32le(&bytes[table_age_at], table.age);
  write32le(&bytes[crc_at], crc_of(bytes, 0, crc_at));
  for (size_t i = 0; i < table.partitions.size(); ++i)
    write_entry(&bytes[entries_at + (i * entry_size)], table.partitions[i]);
  write32le(&bytes[end], crc_of(bytes, entries_at, end));
  return {bytes.begin(), bytes.end()};
}

}  // namespace vole::image::bl602
