#include "sim/bl602/chip.h"

#include <algorithm>
#include <bit>

#include "image/bl602_partitions.h"
#include "sim/machines.h"
#include "support/error.h"

namespace vole::sim::bl602 {
namespace {

using namespace image::bl602;

constexpr uint32_t rom_base = 0x21000000, ram_start = 0x02008000, ram_end = 0x0204c000;
constexpr uint32_t glb_clk_cfg0 = 0x40000000, glb_seam_misc = 0x4000007c, l1c_config = 0x40009000;
constexpr uint32_t sf_ctrl_1 = 0x4000b004, sf_id0_offset = 0x4000b434;
constexpr uint32_t pds_pll_power = 0x4000e400, pds_pll_outputs = 0x4000e41c, hbn_glb = 0x4000f030;
constexpr uint32_t boot2_parameters = 0x42049c00;

RegisterIndex register_index() {
  RegisterIndex index("bl602", {"uart"});
  index.copy(0x4000a000, 0x100, 0x4000a100, "uart1");
  return index;
}

}  // namespace

Chip::Chip(const Options& options)
    : Machine(options, gpio_count, register_index()),
      hart(*this, scheduler, {.has_clic = true, .pmp_entries = 0, .strict = true}),
      flash_bytes(allocate(flash_size, Fill::erased)),
      flash(scheduler, flash_bytes, [this] { forget_pages(); }) {
  cores_ = {&hart};
  const std::span<uint8_t> ram = allocate(ram_end - ram_start, Fill::noise);
  for (uint32_t alias = 2; alias <= 5; ++alias) map((alias << 28) | ram_start, ram, true);
  map(0x40010000, allocate(4096, Fill::noise), true);
  const std::span<uint8_t> rom = allocate(128 * 1024, Fill::zeros);
  if (has_real_rom() && options.boot_rom.size() != rom.size())
    throw Error("a BL602's boot ROM has 131072 bytes, not " + std::to_string(options.boot_rom.size()));
  std::ranges::copy(options.boot_rom, rom.begin());
  map(rom_base, rom, false);
  map_flash(direct_body_offset);
  add_system(*this);
  add_serial_ports(*this);
  add_timers(*this);
  add_security_engine(*this);
  add_adc(*this);
  add_dma(*this);
}

void Chip::map_flash(uint32_t offset) {
  if (offset % page_size != 0 || offset >= flash_size)
    throw Violation("code is to run from offset " + hex(offset) +
                    " of flash, which is past its end or not a multiple of 1 KiB");
  map(xip_address, flash_bytes.subspan(offset), false);
  forget_pages();
}

// A binary is the content of flash. The other formats give the addresses at which code runs.
void Chip::load(const image::Image& image) {
  const image::Segment& first = image.segments().front();
  if (first.address == 0) {
    if (image.segments().back().end() > flash_size) throw Error("it is larger than the 2 MiB of flash");
    const size_t size = image.segments().back().end();
    std::ranges::copy(image.read(0, size), flash_bytes.begin());
    if (!has_real_rom()) read_boot_image(flash_bytes.first(size));
    return;
  }
  image::Image program;
  // The vendor's SDK links a boot header in front of the code, for its flashing tool to finish.
  for (const image::Segment& segment : image.segments()) {
    const size_t skipped = segment.address >> 24 == 0x22 && segment.address >= xip_address - 0x1000
                               ? std::min<size_t>(xip_address - segment.address, segment.bytes.size())
                               : 0;
    program.add(segment.address + skipped, std::span(segment.bytes).subspan(skipped));
  }
  Machine::load(program);
  bare_entry_ = image.entry.value_or(xip_address);
}

void Chip::boot() {
  hart.reset();
  reset_devices();
  if (bare_entry_) {
    apply({.entry = *bare_entry_}, direct_body_offset);
    return;
  }
  if (has_real_rom()) {
    hart.jump(rom_base);
    return;
  }
  try {
    const BootHeader header = read_boot_image(flash_bytes);
    if (!hand_over_as_boot2()) apply(header, header.body_offset);
  } catch (const Error& error) {
    throw Violation(std::string("the chip does not boot: ") + error.what());
  }
}

// The vendor's boot2 calls the ROM's drivers, which are not modelled. So where flash has a partition table,
// what boot2 would do is done here: it leaves the table and the flash parameters in RAM, and starts the
// firmware.
bool Chip::hand_over_as_boot2() {
  std::optional<PartitionTable> table;
  std::string parameters;
  std::string refusal;
  for (uint8_t copy = 0; copy < 2; ++copy) {
    const std::span<const uint8_t> bytes = flash_bytes.subspan(table_offsets[copy]);
    if (!is_partition_table(bytes)) continue;
    try {
      const PartitionTable candidate = read_partition_table(bytes);
      if (table && table->age >= candidate.age) continue;
      table = candidate;
      parameters = std::string{static_cast<char>(copy), 0, 0, 0} + write_partition_table(candidate);
    } catch (const Error& error) {
      refusal = error.what();
    }
  }
  if (!table && !refusal.empty()) throw Error(refusal);
  if (!table) return false;

  const auto firmware = std::ranges::find(table->partitions, firmware_partition, &Partition::type);
  if (firmware == table->partitions.end()) throw Error("the partition table has no firmware partition");
  const uint32_t offset = std::min(firmware->addresses[firmware->active_slot], flash_size);
  BootHeader header;
  try {
    header = read_boot_image(flash_bytes.subspan(offset), partition_body_offset);
  } catch (const Error& error) {
    throw Error("boot2 refuses the firmware partition at " + hex(offset) + ": " + error.what());
  }
  // The flash parameters come with their magic number and CRC.
  const std::span<const uint8_t> flash_parameters =
      flash_bytes.subspan(offset + 8, 4 + header.flash.size() + 4);
  parameters.append(flash_parameters.begin(), flash_parameters.end());
  std::ranges::copy(parameters, memory_at(boot2_parameters).begin());
  apply(header, offset + partition_body_offset);
  return true;
}

void Chip::apply(const BootHeader& header, uint32_t flash_offset) {
  const ClockSettings& wanted = header.clocks;
  const bool uses_pll = wanted.source >= ClockSettings::pll_48;
  write(l1c_config, 4, (header.cache_ways_off() << 8) | 1);
  write(sf_id0_offset, 4, flash_offset);
  if (uses_pll) {
    write(pds_pll_power, 4, 0x7f0);
    write(pds_pll_outputs, 4, 0x1ff);
  }
  const uint32_t pll_choice = uses_pll ? (wanted.source - ClockSettings::pll_48) % 4 : 0;
  write(glb_clk_cfg0, 4, 0xf | (pll_choice << 4) | (wanted.core_divider << 8) | (wanted.bus_divider << 16));
  write(hbn_glb, 4,
        merge_bits(setting(hbn_glb), flag(uses_pll, 1) | flag(wanted.source != ClockSettings::rc_32, 0), 3));
  hart.jump(header.entry != 0 ? header.entry : xip_address);
}

uint32_t Chip::setting(uint32_t address) { return read_peripheral(address).value_or(0); }

const char* Chip::memory_obstacle(uint32_t address) {
  constexpr uint32_t cache_way = 8 * 1024, cache_end = 0x02010000, exchange_block = 4 * 1024;
  if (address >> 24 == rom_base >> 24)
    return has_real_rom() ? nullptr : "the vendor's ROM and its drivers are missing: -boot-rom takes a dump";
  if (address >> 24 == xip_address >> 24) {
    if (flash.busy()) return "flash is being written";
    return bit(setting(sf_ctrl_1), 28)
               ? nullptr
               : "sf_ctrl has the flash given over to commands, as when it is being written";
  }
  const uint32_t place = address & 0x0fffffff;
  if (place < ram_start) return nullptr;
  if (place < cache_end - (cache_way * std::popcount(bits(setting(l1c_config), 11, 8))))
    return "that RAM serves as the cache: l1c_config has its way on";
  if (place >= ram_end - (exchange_block * std::popcount(bits(setting(glb_seam_misc), 3, 0))))
    return "that RAM belongs to Bluetooth: see em_sel in glb.seam_misc";
  return nullptr;
}

bool Chip::write_read_only(uint32_t address, unsigned /*size*/, uint32_t /*value*/) {
  throw Violation("a write to " + hex(address) + ", which is in " +
                  (address < xip_address ? "ROM" : "flash"));
}

void Chip::set_dma_request(unsigned number, bool on) {
  if (on == dma_requested(number)) return;
  set_bit(dma_requests_, number, on);
  if (on) wake_dma();
}

}  // namespace vole::sim::bl602

namespace vole::sim {

std::unique_ptr<Machine> make_bl602(const Options& options) { return std::make_unique<bl602::Chip>(options); }

}  // namespace vole::sim
