#include "sim/board/register_index.h"

#include <algorithm>

#include "sim/core/bus.h"
#include "svd/table.h"

namespace vole::sim {
namespace {

KnownRegister summarize(const std::string& peripheral, const svd::PlacedRegister& placed) {
  const svd::Register& description = *placed.description;
  KnownRegister known{
      .address = placed.address, .name = peripheral + "." + placed.name, .reset = description.reset};
  if (description.fields.empty() && description.access != svd::Access::read_only) known.writable = ~0U;
  for (const svd::Field& field : description.fields) {
    if (field.access == svd::Access::read_only) continue;
    (field.write_effect == svd::WriteEffect::one_clears ? known.clearing : known.writable) |= field.mask();
  }
  return known;
}

}  // namespace

RegisterIndex::RegisterIndex(const std::string& chip, std::initializer_list<const char*> preferred) {
  const svd::Table table = svd::load_chip_table(chip);
  std::vector<svd::Peripheral> peripherals = table.peripherals;
  std::ranges::stable_sort(peripherals, {}, [&](const svd::Peripheral& peripheral) {
    return std::ranges::find_if(preferred,
                                [&](const char* start) { return peripheral.name.starts_with(start); });
  });
  for (const svd::Peripheral& peripheral : peripherals)
    for (const svd::PlacedRegister& placed : svd::place_registers(table, peripheral))
      if (placed.address % 4 == 0) registers_.push_back(summarize(peripheral.name, placed));
  sort();
}

void RegisterIndex::sort() {
  std::ranges::stable_sort(registers_, {}, &KnownRegister::address);
  const auto repeats = std::ranges::unique(registers_, {}, &KnownRegister::address);
  registers_.erase(repeats.begin(), repeats.end());
}

void RegisterIndex::copy(uint32_t base, uint32_t size, uint32_t new_base, const std::string& new_name) {
  const std::span<const KnownRegister> originals = within(base, size);
  for (KnownRegister known : std::vector(originals.begin(), originals.end())) {
    known.address += new_base - base;
    known.name.replace(0, known.name.find('.'), new_name);
    registers_.push_back(known);
  }
  sort();
}

std::span<const KnownRegister> RegisterIndex::within(uint32_t base, uint32_t size) const {
  return {std::ranges::lower_bound(registers_, base, {}, &KnownRegister::address),
          std::ranges::upper_bound(registers_, base + size - 1, {}, &KnownRegister::address)};
}

std::string RegisterIndex::describe(uint32_t address) const {
  const std::span<const KnownRegister> found = within(address, 1);
  return found.empty() ? hex(address) : found.front().name + " (" + hex(address) + ")";
}

}  // namespace vole::sim
