// Partition tables as the vendor's tools take them.

#include <toml++/toml.h>

#include <algorithm>

#include "image/bl602_partitions.h"
#include "support/error.h"

namespace vole::image::bl602 {
namespace {

class TomlReader {
 public:
  explicit TomlReader(std::string path) : path_(std::move(path)) {}

  PartitionTable read(std::string_view text) {
    toml::table document;
    try {
      document = toml::parse(text);
    } catch (const toml::parse_error& error) {
      fail(error.source(), std::string(error.description()));
    }
    if (const toml::table* places = document["pt_table"].as_table()) check_places(*places);
    const toml::array* entries = document["pt_entry"].as_array();
    if (entries == nullptr || !entries->is_array_of_tables()) throw Error(path_ + " has no [[pt_entry]]");
    for (const toml::node& entry : *entries) add(*entry.as_table());
    return table_;
  }

 private:
  struct Extent {
    std::string owner;
    uint64_t start, end;
  };

  [[noreturn]] void fail(const toml::source_region& where, const std::string& message) const {
    throw Error(path_ + ":" + std::to_string(where.begin.line) + ": " + message);
  }

  uint32_t number(const toml::table& table, const std::string& key, uint32_t greatest, bool required) const {
    const toml::node* node = table.get(key);
    if (node == nullptr && !required) return 0;
    if (node == nullptr) fail(table.source(), "this entry has no " + key);
    const int64_t value = node->value_exact<int64_t>().value_or(-1);
    if (value < 0 || value > greatest)
      fail(node->source(), key + " must be a whole number from 0 to " + std::to_string(greatest));
    return value;
  }

  void check_places(const toml::table& places) const {
    for (size_t copy = 0; copy < table_offsets.size(); ++copy)
      if (number(places, "address" + std::to_string(copy), UINT32_MAX, true) != table_offsets[copy])
        fail(places.source(), "boot2 looks for the tables at 0xE000 and 0xF000, and nowhere else");
  }

  void add(const toml::table& entry) {
    Partition partition;
    partition.type = number(entry, "type", UINT8_MAX, true);
    partition.device = number(entry, "device", UINT8_MAX, false);
    partition.active_slot = number(entry, "activeindex", 1, false);
    partition.length = number(entry, "len", UINT32_MAX, false);
    partition.age = number(entry, "age", UINT32_MAX, false);
    partition.name = entry["name"].value_or("");
    if (partition.name.empty() || partition.name.size() > longest_name)
      fail(entry.source(), "this entry needs a name of 1 to " + std::to_string(longest_name) + " bytes");
    if (std::ranges::count(table_.partitions, partition.name, &Partition::name) != 0)
      fail(entry.source(), "two partitions are named " + partition.name);
    if (table_.partitions.size() == most_partitions)
      fail(entry.source(), "a table holds " + std::to_string(most_partitions) + " partitions at most");
    for (size_t slot = 0; slot < 2; ++slot) {
      partition.addresses[slot] = number(entry, "address" + std::to_string(slot), UINT32_MAX, slot == 0);
      partition.sizes[slot] = number(entry, "size" + std::to_string(slot), UINT32_MAX, slot == 0);
      if (partition.device == 0)
        claim(entry, {partition.name, partition.addresses[slot],
                      uint64_t{partition.addresses[slot]} + partition.sizes[slot]});
    }
    table_.partitions.push_back(partition);
  }

  void claim(const toml::table& entry, const Extent& extent) {
    for (const Extent& other : extents_)
      if (std::max(extent.start, other.start) < std::min(extent.end, other.end))
        fail(entry.source(), extent.owner + " overlaps " + other.owner);
    extents_.push_back(extent);
  }

  std::string path_;
  PartitionTable table_;
  std::vector<Extent> extents_{{"the partition tables", table_offsets[0], table_offsets[1] + 0x1000}};
};

}  // namespace

PartitionTable parse_partition_toml(std::string_view text, const std::string& path) {
  return TomlReader(path).read(text);
}

}  // namespace vole::image::bl602
