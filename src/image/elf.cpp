#include "image/elf.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>

#include <algorithm>

#include "image/image.h"
#include "support/error.h"

namespace vole::image {
namespace {

using File = llvm::object::ELF32LEFile;
namespace elf = llvm::ELF;

template <typename T>
T checked(llvm::Expected<T> value, const std::string& path) {
  if (!value) throw Error(path + " is a damaged ELF file: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

File open(std::string_view content, const std::string& path) {
  if (!content.starts_with("\177ELF\1\1")) throw Error(path + " is not a 32-bit little-endian ELF file");
  File file = checked(File::create(content), path);
  if (file.getHeader().e_phoff % 4 != 0) throw Error(path + " is a damaged ELF file: misaligned segments");
  return file;
}

}  // namespace

Image read_elf(std::string_view content, const std::string& path) {
  File file = open(content, path);
  Image image;
  image.entry = file.getHeader().e_entry;
  for (const auto& segment : checked(file.program_headers(), path)) {
    if (segment.p_type == elf::PT_LOAD && segment.p_filesz != 0) {
      image.add(segment.p_paddr, checked(file.getSegmentContents(segment), path));
    }
  }
  return image;
}

std::vector<Symbol> read_symbols(std::string_view content, const std::string& path) {
  File file = open(content, path);
  std::vector<Symbol> symbols;
  auto sections = checked(file.sections(), path);
  for (const auto& section : sections) {
    if (section.sh_type != elf::SHT_SYMTAB) continue;
    llvm::StringRef names = checked(file.getStringTableForSymtab(section), path);
    for (const auto& symbol : checked(file.symbols(&section), path)) {
      llvm::StringRef name = checked(symbol.getName(names), path);
      // Names with a dollar sign only tell code from data.
      if (name.empty() || name.starts_with("$") || symbol.isUndefined() || symbol.getType() == elf::STT_FILE)
        continue;
      bool is_function = symbol.getType() == elf::STT_FUNC;
      symbols.push_back({name.str(), symbol.st_value & (is_function ? ~1U : ~0U), symbol.st_size, is_function,
                         symbol.st_shndx < sections.size() ? symbol.st_shndx : 0U});
    }
  }
  std::ranges::stable_sort(symbols, {}, &Symbol::address);
  return symbols;
}

std::vector<Section> read_sections(std::string_view content, const std::string& path) {
  File file = open(content, path);
  std::vector<Section> sections;
  for (const auto& section : checked(file.sections(), path)) {
    bool has_content = section.sh_type != elf::SHT_NOBITS && section.sh_type != elf::SHT_NULL;
    if (has_content) std::ignore = checked(file.getSectionContents(section), path);
    sections.push_back({checked(file.getSectionName(section), path).str(), section.sh_addr, section.sh_size,
                        section.sh_offset, (section.sh_flags & elf::SHF_ALLOC) != 0, has_content,
                        (section.sh_flags & elf::SHF_WRITE) != 0,
                        (section.sh_flags & elf::SHF_EXECINSTR) != 0});
  }
  return sections;
}

}  // namespace vole::image
