// A linker script's regions cannot be changed from outside it, but its symbols can: a later assignment wins.
// So the program is linked once to learn the regions, and again with the ends of RAM and flash moved in.
#include "build/rom_use.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "image/elf.h"
#include "image/image.h"
#include "support/error.h"
#include "support/files.h"

namespace vole::build {
namespace {

constexpr uint32_t erase_size = 4096;  // Erasing the program's last block must not take the ROM's first.
constexpr uint32_t least_guard = 256;  // The smallest region of an ARMv6-M MPU.
constexpr const char* linked = "the linker's output";

// The layout that targets/sections.ld describes.
class Layout {
 public:
  explicit Layout(const std::string& elf) {
    for (const image::Symbol& symbol : image::read_symbols(elf, linked))
      symbols_[symbol.name] = symbol.address;
  }

  uint32_t at(const std::string& name) const {
    const auto found = symbols_.find(name);
    if (found == symbols_.end())
      throw Error("-rom needs a linker script that defines " + name + ", as Vole's do");
    return found->second;
  }
  bool has(const std::string& name) const { return symbols_.contains(name); }
  Range between(const std::string& start, const std::string& end) const {
    return {at(start), at(end) - at(start)};
  }
  Range flash() const { return between("vole_flash_start", "vole_flash_end"); }
  Range ram() const { return between("vole_stack_bottom", "vole_heap_end"); }

 private:
  std::map<std::string, uint32_t> symbols_;
};

// The largest part of RAM that is free, with room for the stack's guard under it.
Range largest_gap(Range ram, const RomUse& rom) {
  std::vector<uint64_t> starts = {ram.start};
  for (Range taken : {rom.code, rom.data}) {
    if (taken.overlaps(ram)) starts.push_back(llvm::alignTo(taken.end(), least_guard) + least_guard);
  }
  Range best;
  for (uint64_t start : starts) {
    uint64_t end = ram.end();
    for (Range taken : {rom.code, rom.data}) {
      if (taken.size != 0 && taken.end() > start - (start == ram.start ? 0 : least_guard))
        end = std::min<uint64_t>(end, llvm::alignDown(taken.start, 16));
    }
    if (end > start + best.size) best = {static_cast<uint32_t>(start), static_cast<uint32_t>(end - start)};
  }
  if (best.size == 0) throw Error("the ROM's ranges leave the program no RAM");
  return best;
}

// How many bytes under the address belong to neither range.
uint32_t room_below(uint32_t address, const RomUse& rom) {
  uint32_t room = address;
  for (Range taken : {rom.code, rom.data}) {
    if (taken.size != 0 && taken.end() <= address) room = std::min<uint32_t>(room, address - taken.end());
  }
  return room;
}

Range free_ram(const Layout& layout, const RomUse& rom) {
  Range ram = largest_gap(layout.ram(), rom);
  // A range may also end right where RAM starts.
  if (ram.start != 0 && room_below(ram.start, rom) < least_guard && ram.size > least_guard)
    ram = {ram.start + least_guard, ram.size - least_guard};
  return ram;
}

uint32_t free_flash_end(Range flash, const RomUse& rom) {
  if (rom.data.overlaps(flash)) throw Error("the ROM's data range, " + rom.data.text() + ", lies in flash");
  if (!rom.code.overlaps(flash)) return flash.end();
  const uint32_t end = llvm::alignDown(rom.code.start, erase_size);
  if (end <= flash.start)
    throw Error("the ROM's code range, " + rom.code.text() +
                ", takes the start of flash, where a program begins");
  return end;
}

void check_room(uint32_t used_end, uint32_t free_end, const char* memory) {
  if (used_end <= free_end) return;
  throw Error(
      llvm::formatv("the program is too large: it needs {0} bytes more {1} than the ROM's ranges leave",
                    used_end - free_end, memory));
}

// The table of segments has no room to grow, so a longer copy goes at the end.
void add_segment(std::string& elf, uint32_t address, const std::vector<uint8_t>& bytes) {
  llvm::ELF::Elf32_Ehdr header;
  std::memcpy(&header, elf.data(), sizeof header);
  std::string table = elf.substr(header.e_phoff, header.e_phnum * sizeof(llvm::ELF::Elf32_Phdr));
  const auto size = static_cast<uint32_t>(bytes.size());
  const llvm::ELF::Elf32_Phdr segment{.p_type = llvm::ELF::PT_LOAD,
                                      .p_offset = static_cast<uint32_t>(elf.size()),
                                      .p_vaddr = address,
                                      .p_paddr = address,
                                      .p_filesz = size,
                                      .p_memsz = size,
                                      .p_flags = llvm::ELF::PF_R | llvm::ELF::PF_X,
                                      .p_align = 1};
  table.append(reinterpret_cast<const char*>(&segment), sizeof segment);
  elf.append(bytes.begin(), bytes.end());
  elf.resize(llvm::alignTo(elf.size(), 4));
  header.e_phoff = elf.size();
  header.e_phentsize = sizeof segment;
  ++header.e_phnum;
  std::memcpy(elf.data(), &header, sizeof header);
  elf += table;
}

std::string to_elf(const image::Image& image, const target::Target& target) {
  using namespace llvm::ELF;
  const Elf32_Ehdr header{.e_ident = {0x7F, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                          .e_type = ET_EXEC,
                          .e_machine = static_cast<Elf32_Half>(target.is_riscv() ? EM_RISCV : EM_ARM),
                          .e_version = EV_CURRENT,
                          .e_entry = image.entry.value_or(0),
                          .e_ehsize = sizeof header};
  std::string elf(reinterpret_cast<const char*>(&header), sizeof header);
  for (const image::Segment& segment : image.segments()) add_segment(elf, segment.address, segment.bytes);
  return elf;
}

}  // namespace

std::string Range::text() const { return llvm::formatv("{0:x}:{1:x}", start, size); }

LinkerFlags flags_to_avoid(const RomUse& rom, const std::string& elf) {
  const Layout layout(elf);
  if (rom.carried && rom.code.overlaps(layout.flash()))
    throw Error("-rom-in-ram needs a library whose -code is in RAM, and " + rom.code.text() + " is in flash");
  if (rom.image == RomImage::if_in_flash && !rom.carried && rom.code.overlaps(layout.ram()))
    throw Error("the ROM's code range, " + rom.code.text() +
                ", is in RAM, which cannot be flashed: add -rom-in-ram");
  const Range ram = free_ram(layout, rom);
  const uint32_t shift = ram.start - layout.ram().start;
  check_room(layout.at("vole_heap_start") + shift, ram.end(), "RAM");

  const uint32_t room = room_below(ram.start, rom);
  const uint32_t guard =
      layout.has("vole_stack_guard") ? std::min(room, ram.start - layout.at("vole_stack_guard")) : 0;
  // An MPU's region is a power of two, aligned to its size.
  const int guard_log2 = std::min({24, llvm::countr_zero(ram.start), llvm::bit_width(room) - 1});
  const std::map<std::string, uint64_t> symbols = {
      {"vole_stack_bottom", ram.start},
      {"vole_stack_guard", ram.start - guard},
      {"vole_stack_guard_log2", std::max(guard_log2, 8)},
      {"vole_heap_end", ram.end()},
      {"vole_rom_is_in_flash", rom.code.overlaps(layout.flash()) ? 1 : 0},
      {"vole_flash_end", free_flash_end(layout.flash(), rom)}};
  // The script counts the stack's size from the start of RAM, and everything else follows the stack.
  LinkerFlags flags{{"--defsym=vole_stack_size=" + std::to_string(layout.at("vole_stack_size") + shift)}};
  for (const auto& [name, value] : symbols)
    flags.after_script.push_back("--defsym=" + name + "=" + std::to_string(value));
  return flags;
}

std::string finish_with_rom(const RomUse& rom, std::string elf) {
  const Layout layout(elf);
  check_room(layout.at("vole_image_end"), layout.at("vole_flash_end"), "flash");
  check_room(layout.at("vole_heap_start"), layout.at("vole_heap_end"), "RAM");
  // A script of the user's may place more.
  for (const image::Section& section : image::read_sections(elf, linked)) {
    for (Range taken : {rom.code, rom.data}) {
      if (section.in_memory && taken.overlaps({section.address, section.size}))
        throw Error("section " + section.name + " of the program overlaps the ROM's range " + taken.text());
    }
  }
  const bool is_loaded = rom.image == RomImage::always ||
                         (rom.image == RomImage::if_in_flash && layout.at("vole_rom_is_in_flash") != 0);
  if (is_loaded && !rom.carried) add_segment(elf, rom.code.start, rom.bytes);
  return elf;
}

std::string load_with_rom(const RomUse& rom, const target::Target& target, const std::string& path) {
  const std::optional<image::Format> format = image::format_of(path);
  if (format == image::Format::binary) throw Error("with -rom, give the program as .elf, .uf2 or .hex");
  const image::Image program = image::load_image(path, 0);
  if (program.uf2_family && program.uf2_family != target.uf2_family)
    throw Error(path + " is not for target " + target.name + ": its UF2 family is another chip's");
  for (const image::Segment& segment : program.segments()) {
    if (rom.code.overlaps({segment.address, static_cast<uint32_t>(segment.bytes.size())}))
      throw Error(path + " overlaps the ROM's code range, " + rom.code.text());
  }
  std::string elf = format == image::Format::elf ? read_file(path) : to_elf(program, target);
  add_segment(elf, rom.code.start, rom.bytes);
  return elf;
}

}  // namespace vole::build
