#include "svd/table.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::svd {
namespace {

void place(const std::vector<Register>& registers, const std::string& prefix, uint32_t base,
           std::vector<PlacedRegister>& placed) {
  for (const Register& item : registers) {
    for (uint32_t index = 0; index < std::max(item.count, 1U); ++index) {
      std::string name = prefix + item.name + (item.count ? "[" + std::to_string(index) + "]" : "");
      uint32_t address = base + item.offset + index * item.stride;
      if (item.is_cluster()) {
        place(item.members, name + ".", address, placed);
      } else {
        placed.push_back({std::move(name), address, &item});
      }
    }
  }
}

// Names end up in generated source code. A leading digit is fine, since they get a prefix there.
void check_name(const std::string& name, const std::string& path) {
  if (name.empty() || !std::ranges::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; })) {
    throw Error(path + ": \"" + name + "\" is not a name: use letters, digits and _");
  }
}

void check_fields(const Register& item, const std::string& path) {
  if (item.bits != 8 && item.bits != 16 && item.bits != 32) {
    throw Error(path + ": register " + item.name + " must have 8, 16 or 32 bits");
  }
  for (const Field& field : item.fields) {
    check_name(field.name, path);
    if (field.width == 0 || uint64_t{field.lsb} + field.width > item.bits) {
      throw Error(path + ": field " + field.name + " does not fit register " + item.name);
    }
    for (const NamedValue& value : field.values) check_name(value.name, path);
  }
}

// Returns how many registers there are once arrays are spread out.
uint64_t check_registers(const std::vector<Register>& registers, const std::string& path) {
  uint64_t total = 0;
  for (const Register& item : registers) {
    check_name(item.name, path);
    check_fields(item, path);
    total += std::max(item.count, 1U) * (item.is_cluster() ? check_registers(item.members, path) : 1);
    if (total > max_registers) {
      throw Error(path + ": a peripheral has more than " + std::to_string(max_registers) + " registers");
    }
  }
  return total;
}

}  // namespace

const Peripheral* Table::find(std::string_view peripheral) const {
  auto found = std::ranges::find(peripherals, peripheral, &Peripheral::name);
  return found == peripherals.end() ? nullptr : &*found;
}

std::vector<PlacedRegister> place_registers(const Table& table, const Peripheral& peripheral) {
  std::vector<PlacedRegister> placed;
  place(table.blocks[peripheral.block].registers, "", peripheral.base, placed);
  return placed;
}

Table load_chip_table(const std::string& chip) {
  std::string path = data_path("firmware/chips/" + chip + "/registers.table");
  return parse_table(read_file(path), path);
}

void validate(const Table& table, const std::string& path) {
  check_name(table.device, path);
  for (const NamedValue& interrupt : table.interrupts) check_name(interrupt.name, path);
  for (const Peripheral& peripheral : table.peripherals) check_name(peripheral.name, path);
  for (const Block& block : table.blocks) {
    check_name(block.name, path);
    check_registers(block.registers, path);
  }
}

}  // namespace vole::svd
