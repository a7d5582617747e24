#include "rom/linked_rom.h"

#include <llvm/ADT/StringExtras.h>

#include "rom/object_file.h"

namespace vole::rom {
namespace {

using llvm::object::ELFSymbolRef;

// The sections are those of firmware/rom/rom.ld, in which a gap is only alignment.
std::vector<uint8_t> read_image(const llvm::object::ELFObjectFileBase& file, uint64_t start,
                                uint64_t data_image) {
  std::vector<uint8_t> image;
  for (llvm::object::ELFSectionRef section : file.sections()) {
    if (!(section.getFlags() & llvm::ELF::SHF_ALLOC) || section.isBSS() || section.getSize() == 0) continue;
    const uint64_t address = checked(section.getName()) == ".data" ? data_image : section.getAddress();
    if (address < start + image.size())
      throw Error("the linker put " + checked(section.getName()).str() + " out of order");
    image.resize(address - start);
    llvm::append_range(image, checked(section.getContents()));
  }
  return image;
}

}  // namespace

LinkedRom::LinkedRom(std::string_view elf) {
  const auto file = open_object(elf);
  std::map<uint64_t, Variable> writable;
  for (ELFSymbolRef symbol : file->symbols()) {
    const uint32_t flags = checked(symbol.getFlags());
    if (flags & ELFSymbolRef::SF_Undefined) continue;
    const std::string name = checked(symbol.getName()).str();
    const uint64_t address = checked(symbol.getAddress()) | (flags & ELFSymbolRef::SF_Thumb ? 1 : 0);
    // The linker makes a hidden symbol local.
    if (flags & (ELFSymbolRef::SF_Global | ELFSymbolRef::SF_Hidden)) addresses[name] = address;
    const auto section = checked(symbol.getSection());
    if (section == file->section_end() || symbol.getSize() == 0) continue;
    if (const llvm::StringRef place = checked(section->getName()); place == ".data" || place == ".bss")
      writable[address] = {name, symbol.getSize()};
  }
  for (auto& [address, variable] : writable) variables.push_back(std::move(variable));
  image = read_image(*file, addresses.at("rom_lib_code_start"), addresses.at("rom_lib_data_image"));
}

}  // namespace vole::rom
