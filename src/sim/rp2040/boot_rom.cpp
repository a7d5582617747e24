#include "sim/rp2040/boot_rom.h"

#include <algorithm>
#include <bit>

#include "image/boot2.h"
#include "support/error.h"

namespace vole::sim::rp2040 {
namespace {

// Our ROM's layout.
constexpr uint32_t function_table = 0x100, data_table = 0x180, launch_loop = 0x1e0, dead_end = 0x1f0;
constexpr uint32_t first_routine = 0x200;
constexpr uint16_t bkpt = 0xbe00, bx_lr = 0x4770, wfe = 0xbf20, back_two_instructions = 0xe7fc;

constexpr uint32_t boot2_address = 0x20041f00;
constexpr uint32_t resets_set = 0x4000e000, resets_clear = 0x4000f000, qspi_blocks = 0x240;
constexpr uint32_t ssi_control = 0x18000000, ssi_enable = 0x18000008, chip_select_control = 0x4001800c;
constexpr uint32_t serial_mode = 0x00070000, xip_mode = 0x001f0300, force_high = 0x300;
constexpr uint32_t watchdog_scratch4 = 0x4005801c;

uint16_t code_of(const char* letters) { return letters[0] | (letters[1] << 8); }

}  // namespace

std::span<const BootRom::Routine> BootRom::routines() {
  static constexpr std::array<Routine, 16> table{{
      {"", &BootRom::look_up},
      {"P3", &BootRom::count_ones},
      {"R3", &BootRom::reverse_bits},
      {"L3", &BootRom::count_leading_zeros},
      {"T3", &BootRom::count_trailing_zeros},
      {"MS", &BootRom::fill},
      {"S4", &BootRom::fill},
      {"MC", &BootRom::copy},
      {"C4", &BootRom::copy},
      {"UB", &BootRom::reset_to_usb_boot},
      {"IF", &BootRom::connect_flash},
      {"EX", &BootRom::exit_xip},
      {"RE", &BootRom::erase_flash},
      {"RP", &BootRom::program_flash},
      {"FC", &BootRom::flush_cache},
      {"CX", &BootRom::enter_xip},
  }};
  return table;
}

BootRom::BootRom(Chip& chip, std::span<uint8_t> memory) : chip_(chip) {
  const auto put = [&](uint32_t address, std::initializer_list<uint32_t> halfwords) {
    for (const uint32_t halfword : halfwords) {
      memory[address++] = halfword;
      memory[address++] = halfword >> 8;
    }
  };
  put(0, {boot2_address & 0xffff, boot2_address >> 16, dead_end | 1, 0, dead_end | 1, 0, dead_end | 1, 0});
  put(0x10, {code_of("Mu"), 0x0301, function_table, data_table, first_routine | 1});
  put(launch_loop, {bkpt, wfe, back_two_instructions});
  put(dead_end, {bkpt});
  for (uint32_t i = 0; i < routines().size(); ++i) {
    put(first_routine + (4 * i), {bkpt, bx_lr});
    if (i != 0)
      put(function_table + (4 * (i - 1)), {code_of(routines()[i].code), (first_routine + (4 * i)) | 1});
  }
}

void BootRom::accept(const image::Image& image) {
  const uint32_t lowest = image.segments().front().address;
  if (lowest - sram_base < sram_size)
    ram_entry_ = lowest;
  else if (lowest != flash_base)
    throw Error("it starts at " + hex(lowest) + ", and not with boot2 at " + hex(flash_base));
  else if (image.segments().back().end() <= flash_base + image::boot2_size)
    throw Error("it ends within boot2, the first 256 bytes");
}

uint32_t BootRom::read(uint32_t address, unsigned size) {
  const std::optional<uint32_t> value = chip_.read(address, size, Access::read);
  if (!value) throw Violation("the boot ROM is asked to read " + hex(address) + ", where nothing answers");
  return *value;
}

void BootRom::write(uint32_t address, uint32_t value, unsigned size) {
  if (!chip_.write(address, size, value))
    throw Violation("the boot ROM is asked to write to " + hex(address) + ", where nothing answers");
}

void BootRom::enter(unsigned core, uint32_t stack, uint32_t entry) {
  if (!bit(entry, 0))
    throw Violation("the boot ROM is given the entry point " + hex(entry) + ", which lacks the Thumb bit");
  chip_.core(core).write_register(arm::sp, stack & ~3U);
  chip_.core(core).write_register(arm::lr, dead_end | 1);
  chip_.core(core).jump(entry);
}

bool BootRom::boot_from_watchdog() {
  constexpr uint32_t magic = 0xb007c0d3;
  const uint32_t entry = read(watchdog_scratch4 + 12);
  if (read(watchdog_scratch4) != magic || read(watchdog_scratch4 + 4) != (entry ^ (0 - magic))) return false;
  write(watchdog_scratch4, 0);
  enter(0, read(watchdog_scratch4 + 8), entry);
  return true;
}

void BootRom::boot() {
  if (boot_from_watchdog()) return;
  if (ram_entry_) {
    enter(0, sram_base + sram_size, *ram_entry_ | 1);
    return;
  }
  connect_flash(chip_.core(0));
  configure_ssi(serial_mode);
  const std::span<uint8_t> boot2 = chip_.memory_at(flash_base).first(image::boot2_size);
  uint32_t stored = 0;
  std::memcpy(&stored, &boot2[image::boot2_code_size], sizeof stored);
  const uint32_t computed = image::boot2_crc(boot2.first(image::boot2_code_size));
  if (stored != computed)
    throw Violation("the boot ROM refuses the image: boot2's checksum is " + hex(stored) +
                    ", and its bytes need " + hex(computed));
  std::ranges::copy(boot2, chip_.memory_at(boot2_address).begin());
  enter(0, boot2_address, boot2_address | 1);
  // With nowhere to return to, boot2 goes on to the vector table that follows it.
  chip_.core(0).write_register(arm::lr, 0);
}

// Core 1 empties its FIFO, and says that it has with a zero.
void BootRom::wait_for_launch() {
  launch_words_.clear();
  chip_.mailboxes.to_core[1].clear();
  chip_.mailboxes.to_core[0].push(0);
  chip_.mailboxes.changed();
  chip_.core(0).receive_event();
  chip_.core(1).jump(launch_loop);
}

// Echoes each word. After a zero come a one, the vector table, the stack pointer and the entry point.
void BootRom::serve_launch() {
  auto& [to_core0, to_core1] = chip_.mailboxes.to_core;
  while (!to_core1.empty() && !to_core0.full()) {
    const uint32_t word = to_core1.pop();
    to_core0.push(word);
    chip_.mailboxes.changed();
    chip_.core(0).receive_event();
    launch_words_.push_back(word);
    if (word == 0 || launch_words_.front() != 1) launch_words_.clear();
    if (launch_words_.size() < 4) continue;
    chip_.core(1).set_vector_table(launch_words_[1]);
    enter(1, launch_words_[2], launch_words_[3]);
    return;
  }
}

bool BootRom::call(Core& core) {
  const uint32_t address = core.current_pc();
  if (address == dead_end)
    throw Violation(
        "the core is back in the boot ROM: its entry function returned, or it faulted with VTOR still 0");
  if (address == launch_loop)
    serve_launch();
  else if (address - first_routine < 4 * routines().size())
    (this->*routines()[(address - first_routine) / 4].run)(core);
  else
    return false;
  return true;
}

void BootRom::look_up(Core& core) {
  uint32_t entry = core.argument(0);
  while (read(entry, 2) != 0 && read(entry, 2) != core.argument(1)) entry += 4;
  core.argument(0) = read(entry, 2) == 0 ? 0 : read(entry + 2, 2);
  if (core.argument(0) != 0) return;
  const std::string code{static_cast<char>(core.argument(1)), static_cast<char>(core.argument(1) >> 8)};
  chip_.warn("the boot ROM's entry \"" + code + "\" is not modelled, so looking it up gives null");
}

// These are members so that one table can hold them all.
// NOLINTBEGIN(readability-convert-member-functions-to-static)
void BootRom::count_ones(Core& core) { core.argument(0) = std::popcount(core.argument(0)); }
void BootRom::reverse_bits(Core& core) { core.argument(0) = __builtin_bitreverse32(core.argument(0)); }
void BootRom::count_leading_zeros(Core& core) { core.argument(0) = std::countl_zero(core.argument(0)); }
void BootRom::count_trailing_zeros(Core& core) { core.argument(0) = std::countr_zero(core.argument(0)); }
// NOLINTEND(readability-convert-member-functions-to-static)

void BootRom::fill(Core& core) {
  for (uint32_t i = 0; i < core.argument(2); ++i) write(core.argument(0) + i, core.argument(1), 1);
  core.stall(core.period() * (core.argument(2) / 2));
}

void BootRom::copy(Core& core) {
  for (uint32_t i = 0; i < core.argument(2); ++i)
    write(core.argument(0) + i, read(core.argument(1) + i, 1), 1);
  core.stall(core.period() * core.argument(2));
}

void BootRom::reset_to_usb_boot(Core& /*core*/) {
  chip_.warn("the firmware entered the USB bootloader, which is not modelled, so the run ends");
  chip_.exit(0);
}

void BootRom::configure_ssi(uint32_t control) {
  write(ssi_enable, 0);
  write(ssi_control, control);
  write(ssi_enable, 1);
}

void BootRom::connect_flash(Core& /*core*/) {
  write(resets_set, qspi_blocks);
  write(resets_clear, qspi_blocks);
}

void BootRom::exit_xip(Core& /*core*/) {
  configure_ssi(serial_mode);
  write(chip_select_control, force_high);
}

// Also gives chip select back to the SSI.
void BootRom::flush_cache(Core& /*core*/) { write(chip_select_control, 0); }

void BootRom::enter_xip(Core& /*core*/) { configure_ssi(xip_mode); }

// Whether the routine should start its next write. It runs again and again until its count, in r1 or r2, is
// used up and the flash is idle, so that interrupts are taken meanwhile, as they are on silicon.
bool BootRom::flash_ready(Core& core, const char* routine) {
  if (read(ssi_control) != serial_mode)
    throw Violation(std::string(routine) + " is called without flash_exit_xip before it");
  if (!chip_.flash.busy()) return true;
  core.stall(2 * microsecond);
  core.jump(core.current_pc());
  return false;
}

void BootRom::erase_flash(Core& core) {
  constexpr uint8_t sector_erase = 0x20;
  uint32_t& address = core.argument(0);
  uint32_t& count = core.argument(1);
  const uint32_t block = core.argument(2);
  if (!flash_ready(core, "flash_range_erase") || count == 0) return;
  if ((address | count) % SpiFlash::sector_bytes != 0 || uint64_t{address} + count > flash_size)
    throw Violation("flash_range_erase is given " + std::to_string(count) + " bytes at offset " +
                    hex(address) + ", which are not whole sectors of the flash");
  const bool whole_block = block > SpiFlash::sector_bytes && address % block == 0 && count >= block;
  chip_.flash.erase(whole_block ? core.argument(3) : sector_erase, address);
  address += whole_block ? block : SpiFlash::sector_bytes;
  count -= whole_block ? block : SpiFlash::sector_bytes;
  core.jump(core.current_pc());
}

void BootRom::program_flash(Core& core) {
  uint32_t& address = core.argument(0);
  uint32_t& source = core.argument(1);
  uint32_t& count = core.argument(2);
  if (!flash_ready(core, "flash_range_program") || count == 0) return;
  if ((address | count) % SpiFlash::page_bytes != 0 || uint64_t{address} + count > flash_size)
    throw Violation("flash_range_program is given " + std::to_string(count) + " bytes at offset " +
                    hex(address) + ", which are not whole pages of the flash");
  std::array<uint8_t, SpiFlash::page_bytes> page{};
  for (uint8_t& byte : page) byte = read(source++, 1);
  chip_.flash.program(address, page);
  address += page.size();
  count -= page.size();
  core.jump(core.current_pc());
}

}  // namespace vole::sim::rp2040
