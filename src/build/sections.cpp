// A linker puts a section that its script does not name behind the last one of its kind. In RAM that is where
// the heap starts, and start-up copies and clears nothing there. A script cannot say "all the rest" either,
// since that would take sections from a user's script that includes it. So a trial link shows which sections
// there are, and the real one gets a second script that places each of them.
#include "build/sections.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FormatVariadic.h>

#include "image/elf.h"

namespace vole::build {
namespace {

const char* const linked = "the linker's output";

struct Span {
  uint64_t start = 0;
  uint64_t end = 0;

  bool contains(uint64_t address) const { return start <= address && address < end; }
  bool overlaps(Span other) const { return std::max(start, other.start) < std::min(end, other.end); }
  // Whether more of this span is left above the other one than below it.
  bool is_mostly_above(Span other) const { return other.start + other.end < start + end; }
};

struct Placed : image::Section {
  uint32_t load_address = 0;
  bool is_thread_local = false;
  bool is_all_zeros = false;

  Span span() const { return {address, uint64_t{address} + size}; }
  Span load_span() const { return {load_address, uint64_t{load_address} + size}; }
};

bool is_zeros(llvm::StringRef bytes) { return bytes.find_first_not_of('\0') == llvm::StringRef::npos; }

// A linked program's sections in memory, and the symbols of firmware/platform.h.
class Layout {
 public:
  explicit Layout(const std::string& elf) : symbols(image::read_symbols(elf, linked)) {
    for (const image::Symbol& symbol : symbols) {
      if (symbol.name.starts_with("vole_")) marks_[symbol.name] = symbol.address;
    }
    const auto file = llvm::cantFail(llvm::object::ELF32LEFile::create(elf));
    const auto headers = llvm::cantFail(file.sections());
    for (const image::Section& section : image::read_sections(elf, linked))
      all.push_back({section, section.address});
    for (auto [section, header] : llvm::zip(all, headers)) {
      section.is_thread_local = (header.sh_flags & llvm::ELF::SHF_TLS) != 0;
      section.is_all_zeros =
          !section.has_content || is_zeros(llvm::StringRef(elf).substr(section.file_offset, section.size));
      for (const auto& segment : llvm::cantFail(file.program_headers())) {
        if (segment.p_type == llvm::ELF::PT_LOAD && section.file_offset - segment.p_offset < segment.p_filesz)
          section.load_address = segment.p_paddr + section.file_offset - segment.p_offset;
      }
    }
    // An address that is zero in a trial may not be so later.
    for (const auto& header : headers) {
      if (header.sh_type == llvm::ELF::SHT_REL || header.sh_type == llvm::ELF::SHT_RELA)
        all.at(header.sh_info).is_all_zeros = false;
    }
  }

  bool is_voles() const { return marks_.contains("vole_heap_start") && marks_.contains("vole_image_end"); }
  Span between(const char* start, const char* end) const {
    return {marks_.lookup(start), marks_.lookup(end)};
  }
  Span heap() const { return between("vole_heap_start", "vole_heap_end"); }
  Span flash() const { return between("vole_flash_start", "vole_flash_end"); }

  std::vector<Placed> by_address() const {
    std::vector<Placed> found;
    llvm::copy_if(all, std::back_inserter(found), [](const Placed& section) {
      return section.in_memory && section.size != 0 && !section.is_thread_local;
    });
    llvm::stable_sort(found, [](const Placed& a, const Placed& b) { return a.address < b.address; });
    return found;
  }

  std::vector<image::Symbol> symbols;
  std::vector<Placed> all;  // By index.

 private:
  llvm::StringMap<uint32_t> marks_;
};

// LLD says "FILE:(NAME) is being placed in 'NAME'".
llvm::StringSet<> orphans_in(llvm::StringRef warnings) {
  llvm::StringSet<> names;
  for (llvm::StringRef line : llvm::split(warnings, '\n')) {
    if (llvm::StringRef name = line.split(") is being placed in '").second; name.consume_back("'"))
      names.insert(name);
  }
  return names;
}

std::string quoted(const std::string& name) {
  if (llvm::is_contained(name, '"'))
    throw Error("the name of section " + name + " must not have a quotation mark");
  return '"' + name + '"';
}

std::string inserted(const std::string& sections, const char* where) {
  return sections.empty() ? "" : "SECTIONS {\n" + sections + "} INSERT " + where + ";\n";
}

// A script that copies a section itself has to give the section's address in flash a name.
bool is_copied_by_user(const Placed& section, const Layout& layout) {
  return llvm::any_of(layout.symbols, [&](const image::Symbol& symbol) {
    return symbol.section == 0 && symbol.address == section.load_address && !symbol.name.starts_with("vole_");
  });
}

// The rows of the table that firmware/libc/sections.native.cpp works through.
std::string sections_to_copy(const Layout& layout) {
  std::string rows;
  for (const Placed& section : layout.by_address()) {
    if (!section.has_content || layout.flash().contains(section.address) ||
        layout.between("vole_data_start", "vole_data_end").contains(section.address))
      continue;
    if (section.load_address == section.address) {
      if (!section.writable &&
          !layout.between("vole_stack_bottom", "vole_heap_end").contains(section.address))
        continue;
      throw Error("section " + section.name +
                  " is in RAM, and flash has no copy of its first values: in the linker script, add "
                  "`AT > FLASH_TEXT` to it, or `(NOLOAD)` if it needs none");
    }
    if (!is_copied_by_user(section, layout))
      rows += llvm::formatv("LONG(LOADADDR({0})) LONG(ADDR({0})) LONG(SIZEOF({0}))\n", quoted(section.name));
  }
  return rows;
}

void check_first_values(llvm::StringRef object, const std::string& name,
                        const llvm::StringMap<std::string>& unloaded) {
  if (!object.starts_with("\177ELF\1\1")) return;
  // A member of an archive may be misaligned.
  const std::string content = object.str();
  const std::vector<image::Section> sections = image::read_sections(content, name);
  const auto may_be_unloaded = [](const image::Section& section) {
    return section.has_content && section.writable && !section.name.starts_with(".data") &&
           !section.name.starts_with(".sdata") && !section.name.starts_with(".tdata");
  };
  if (llvm::none_of(sections, may_be_unloaded)) return;
  for (const image::Symbol& symbol : image::read_symbols(content, name)) {
    const image::Section& section = sections[symbol.section];
    const auto found = unloaded.find(symbol.name);
    if (found == unloaded.end() || !may_be_unloaded(section)) continue;
    if (!is_zeros(llvm::StringRef(content).substr(section.file_offset + symbol.address, symbol.size))) {
      throw Error(symbol.name + " has a first value, but is in section " + found->second +
                  ", which is not loaded: take away the value, or choose another section");
    }
  }
}

void check_first_values(const Layout& layout, const std::vector<ObjectFile>& inputs) {
  // Two files may each have a static of one name, so a name counts only if all of its variables do.
  llvm::StringMap<std::string> unloaded;
  for (const image::Symbol& symbol : layout.symbols) {
    const Placed& section = layout.all[symbol.section];
    if (symbol.size != 0 && section.in_memory && !section.has_content) unloaded[symbol.name] = section.name;
  }
  for (const image::Symbol& symbol : layout.symbols) {
    if (layout.all[symbol.section].has_content) unloaded.erase(symbol.name);
  }
  for (const ObjectFile& input : inputs) {
    check_first_values(input.content, input.name, unloaded);
    if (!input.content.starts_with(llvm::object::ArchiveMagic)) continue;
    // The linker has read these already.
    const auto archive = llvm::cantFail(llvm::object::Archive::create({input.content, input.name}));
    llvm::Error failure = llvm::Error::success();
    for (const auto& member : archive->children(failure))
      check_first_values(llvm::cantFail(member.getBuffer()), input.name, unloaded);
    llvm::cantFail(std::move(failure));
  }
}

}  // namespace

// LLD says "section 'NAME' will not fit in region 'REGION'".
std::string set_orphans_aside(const std::string& messages) {
  const llvm::StringSet<> orphans = orphans_in(messages);
  std::string sections;
  for (llvm::StringRef line : llvm::split(messages, '\n')) {
    const llvm::StringRef name = line.split("section '").second.rsplit("' will not fit in region").first;
    if (orphans.contains(name))
      sections += llvm::formatv("{0} : {{ *({0}) } > vole_aside\n", quoted(name.str()));
  }
  if (sections.empty()) return {};
  return "MEMORY { vole_aside : ORIGIN = 0xC0000000, LENGTH = 512M }\nSECTIONS {\n" + sections + "}\n";
}

std::string place_orphans(const Linked& trial) {
  const Layout layout(trial.file);
  if (!layout.is_voles()) return {};
  const llvm::StringSet<> orphans = orphans_in(trial.warnings);
  std::map<std::string, Placed> kinds;
  for (const Placed& section : layout.all) {
    if (!section.in_memory || !orphans.contains(section.name)) continue;
    Placed& kind = kinds.try_emplace(section.name, section).first->second;
    kind.writable |= section.writable;
    kind.is_all_zeros &= section.is_all_zeros;
  }
  std::string constant;
  std::string copied;
  std::string cleared;
  for (const auto& [plain_name, section] : kinds) {
    const std::string name = quoted(plain_name);
    if (section.is_thread_local)
      throw Error("section " + plain_name + " has thread-local variables, which cannot choose their section");
    if (!section.writable) {
      constant += llvm::formatv("{0} : {{ *({0}) } > FLASH_TEXT\n", name);
    } else if (!section.is_all_zeros) {
      // Start-up copies all data at once, so this must lie as far behind .data in flash as in RAM.
      copied +=
          llvm::formatv("{0} : AT(vole_data_image + ADDR({0}) - vole_data_start) {{ *({0}) } > RAM\n", name);
    } else {
      cleared += llvm::formatv("{0} (NOLOAD) : {{ *({0}) } > RAM\n", name);
    }
  }
  return inserted(constant, "AFTER .rodata") + inserted(copied, "AFTER .data") +
         inserted(cleared, "AFTER .bss");
}

std::string make_room_for_own_sections(const std::string& trial) {
  const Layout layout(trial);
  if (!layout.is_voles()) return {};
  std::string script;
  if (const std::string rows = sections_to_copy(layout); !rows.empty()) {
    script = "EXTERN(vole_copy_sections)\n" + inserted(".vole_copies : ALIGN(4) {\nvole_copies_start = .;\n" +
                                                           rows + "vole_copies_end = .;\n} > FLASH_TEXT\n",
                                                       "AFTER .rodata");
  }
  // The last assignment to a symbol counts.
  Span heap = layout.heap();
  std::vector<Placed> sections = layout.by_address();
  for (const Placed& section : sections) {
    if (!heap.overlaps(section.span())) continue;
    if (heap.is_mostly_above(section.span())) {
      heap.start = section.span().end;
      script +=
          llvm::formatv("vole_heap_start = ALIGN(ADDR({0}) + SIZEOF({0}), 16);\n", quoted(section.name));
    } else {
      heap.end = section.address;
      script += llvm::formatv("vole_heap_end = ABSOLUTE(ADDR({0})) & ~15;\n", quoted(section.name));
    }
  }
  // A section near the end of flash is taken to be meant for the program to write.
  Span free_flash = layout.between("vole_image_end", "vole_flash_end");
  llvm::stable_sort(sections,
                    [](const Placed& a, const Placed& b) { return a.load_address < b.load_address; });
  for (const Placed& section : sections) {
    if (!section.has_content || !free_flash.overlaps(section.load_span()) ||
        !free_flash.is_mostly_above(section.load_span()))
      continue;
    free_flash.start = section.load_span().end;
    script += llvm::formatv("vole_image_end = LOADADDR({0}) + SIZEOF({0});\n", quoted(section.name));
  }
  return script;
}

void check_layout(const std::string& elf, const std::vector<ObjectFile>& objects,
                  const std::vector<ObjectFile>& libraries) {
  const Layout layout(elf);
  if (!layout.is_voles()) return;
  const std::pair<const char*, Span> reserved[] = {
      {"the main stack", layout.between("vole_stack_bottom", "vole_stack_top")},
      {"the interrupt stack", layout.between("vole_interrupt_stack_bottom", "vole_interrupt_stack_top")},
      {"the heap", layout.heap()}};
  for (const Placed& section : layout.by_address()) {
    for (const auto& [name, span] : reserved) {
      if (!span.overlaps(section.span())) continue;
      throw Error(llvm::formatv("section {0}, at {1:x}, lies over {2}, which goes from {3:x} to {4:x}",
                                section.name, section.address, name, span.start, span.end));
    }
  }
  // The linker checks neither what is placed by AT() nor what symbols alone describe.
  const std::pair<const char*, Span> left[] = {{"flash", layout.between("vole_image_end", "vole_flash_end")},
                                               {"RAM", layout.heap()}};
  for (const auto& [memory, span] : left) {
    if (span.start > span.end)
      throw Error(llvm::formatv("the program is too large: it needs {0} bytes more {1}",
                                span.start - span.end, memory));
  }
  check_first_values(layout, objects);
  check_first_values(layout, libraries);
}

}  // namespace vole::build
