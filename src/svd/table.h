// A chip's registers: names, addresses, fields and reset values, without the vendor's prose.
// docs/registers.md describes the stored form.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vole::svd {

enum class Access : uint8_t { read_write, read_only, write_only };

// What a write does to a field, where it does not simply store the value.
enum class WriteEffect : uint8_t {
  store,
  one_clears,
  one_sets,
  one_toggles,
  zero_clears,
  zero_sets,
  zero_toggles
};

struct NamedValue {
  std::string name;
  uint32_t value = 0;
  bool operator==(const NamedValue&) const = default;
};

struct Field {
  std::string name;
  uint32_t lsb = 0;
  uint32_t width = 0;
  Access access = Access::read_write;
  WriteEffect write_effect = WriteEffect::store;
  bool read_has_effect = false;
  std::vector<NamedValue> values;

  uint32_t mask() const { return static_cast<uint32_t>(((uint64_t{1} << width) - 1) << lsb); }
  bool operator==(const Field&) const = default;
};

// A register, or a cluster of them if it has members. Either may be an array.
struct Register {
  std::string name;
  uint32_t offset = 0;  // From the peripheral or the enclosing cluster.
  uint32_t count = 0;   // Zero unless it is an array.
  uint32_t stride = 0;
  uint32_t bits = 32;
  Access access = Access::read_write;
  uint32_t reset = 0;
  std::vector<Field> fields;
  std::vector<Register> members;

  bool is_cluster() const { return !members.empty(); }
  bool operator==(const Register&) const = default;
};

// The layout that one or more peripherals share, ordered by offset.
struct Block {
  std::string name;
  std::vector<Register> registers;
  bool operator==(const Block&) const = default;
};

struct Peripheral {
  std::string name;
  uint32_t base = 0;
  size_t block = 0;  // Index into Table::blocks.
  bool operator==(const Peripheral&) const = default;
};

struct Table {
  std::string device;
  std::vector<NamedValue> interrupts;  // Ordered by number.
  std::vector<Block> blocks;
  std::vector<Peripheral> peripherals;

  // Null if there is none of that name.
  const Peripheral* find(std::string_view peripheral) const;
  bool operator==(const Table&) const = default;
};

// One register at one address, named like "CH[3].EEP".
struct PlacedRegister {
  std::string name;
  uint32_t address = 0;
  const Register* description = nullptr;  // Points into the table.
};

// Every register of the peripheral, with arrays and clusters spread out.
std::vector<PlacedRegister> place_registers(const Table& table, const Peripheral& peripheral);

// `path` names the file in messages. Both readers throw Error.
Table parse_svd(std::string_view xml, const std::string& path);
Table parse_table(std::string_view text, const std::string& path);
std::string format_table(const Table& table);

// Reads the table of a chip that Vole brings: "rp2040", "nrf52840" or "bl602".
Table load_chip_table(const std::string& chip);

// The limits that both readers uphold, and that all users of a table may count on.
inline constexpr int max_cluster_depth = 8;
inline constexpr uint64_t max_registers = 1'000'000;
// Throws Error unless names are identifiers, fields fit their registers, and the limits hold.
void validate(const Table& table, const std::string& path);

}  // namespace vole::svd
