#include "codegen/machine_code.h"

#include <llvm/Object/ELF.h>

#include "codegen/frame_reader.h"

namespace vole::codegen {
namespace {

using namespace llvm::ELF;
using File = llvm::object::ELF32LEFile;
using llvm::cantFail;

// The routines that start at one address, and how far their symbols say that they reach.
struct Entry {
  std::vector<std::string> names;
  uint32_t end = 0;
};

struct Code {
  std::map<uint32_t, Entry> entries;
  DataMarks data;
};

// By section. Assembly need not say that a label is a function.
std::map<uint32_t, Code> find_code(const File& file, const File::Elf_Shdr& table) {
  const auto sections = cantFail(file.sections());
  const llvm::StringRef names = cantFail(file.getStringTableForSymtab(table));
  std::map<uint32_t, Code> code;
  for (const auto& symbol : cantFail(file.symbols(&table))) {
    if (symbol.st_shndx >= sections.size() || sections[symbol.st_shndx].sh_type != SHT_PROGBITS) continue;
    const llvm::StringRef name = cantFail(symbol.getName(names));
    const bool is_function = symbol.getType() == STT_FUNC;
    const bool is_label = symbol.getType() == STT_NOTYPE && symbol.getBinding() != STB_LOCAL &&
                          (sections[symbol.st_shndx].sh_flags & (SHF_EXECINSTR | SHF_WRITE)) == SHF_EXECINSTR;
    if (name.starts_with("$") && !is_function) {
      code[symbol.st_shndx].data[symbol.st_value] = name.starts_with("$d");
    } else if (is_function || is_label) {
      const uint32_t address = symbol.st_value & ~1U;
      Entry& entry = code[symbol.st_shndx].entries[address];
      entry.names.push_back(name.str());
      entry.end = std::max<uint32_t>(entry.end, address + symbol.st_size);
    }
  }
  return code;
}

bool takes_address(uint32_t type, bool is_arm) {
  if (is_arm) {
    return llvm::is_contained<std::initializer_list<uint32_t>>(
        {R_ARM_ABS32, R_ARM_REL32, R_ARM_TARGET1, R_ARM_THM_MOVW_ABS_NC, R_ARM_THM_ALU_ABS_G0_NC}, type);
  }
  return llvm::is_contained<std::initializer_list<uint32_t>>(
      {R_RISCV_32, R_RISCV_ADD32, R_RISCV_LO12_I, R_RISCV_PCREL_HI20, R_RISCV_GOT_HI20}, type);
}

void note_addresses(const File& file, const File::Elf_Shdr& table, std::vector<Routine>& routines) {
  const auto note = [&](const auto& relocation, int32_t addend) {
    if (!takes_address(relocation.getType(false), file.getHeader().e_machine == EM_ARM)) return;
    const auto* symbol = cantFail(file.getRelocationSymbol(relocation, &table));
    if (!symbol || symbol->getType() == STT_OBJECT) return;
    const uint32_t address = (symbol->st_value + addend) & ~1U;
    const size_t index = routine_at(routines, address);
    if (index == routines.size()) return;
    if (address != routines[index].address) {
      routines[index].has_jump_table |= file.getHeader().e_machine == EM_RISCV;
    } else if (symbol->getType() != STT_SECTION) {
      routines[index].address_taken_at.push_back(relocation.r_offset);
    }
  };
  for (const auto& section : cantFail(file.sections())) {
    if (section.sh_type == SHT_REL) {
      for (const auto& relocation : cantFail(file.rels(section))) note(relocation, 0);
    } else if (section.sh_type == SHT_RELA) {
      for (const auto& relocation : cantFail(file.relas(section))) note(relocation, relocation.r_addend);
    }
  }
}

// GCC's small prologues on RISC-V are calls, which come back with the registers pushed.
void apply_shared_prologues(Routine& routine, const std::vector<Routine>& routines) {
  std::erase_if(routine.calls, [&](uint32_t target) {
    const size_t index = routine_at(routines, target);
    if (index == routines.size()) return false;
    uint32_t pushed = 0;
    for (llvm::StringRef name : routines[index].names) {
      if (uint32_t saved = 0; name.consume_front("__riscv_save_") && !name.getAsInteger(10, saved))
        pushed = std::max<uint32_t>(pushed, llvm::alignTo(4 * (saved + 1), 16));
    }
    routine.frame += pushed;
    return pushed != 0;
  });
}

// LLD names the code that it adds for a far call after the target.
void follow_thunk(Routine& routine, const std::vector<Routine>& routines) {
  const llvm::StringRef name = routine.names[0];
  const llvm::StringRef target = name.split("Thunk_").second;
  if (!name.starts_with("__Thumb") || target.empty()) return;
  for (const Routine& other : routines) {
    if (llvm::is_contained(other.names, target)) routine.calls.push_back(other.address);
  }
  routine.calls_through_pointer = false;
  routine.calls_outside = routine.calls.empty();
}

}  // namespace

size_t routine_at(const std::vector<Routine>& routines, uint32_t address) {
  const auto found =
      llvm::partition_point(routines, [&](const Routine& each) { return each.end <= address; });
  return found != routines.end() && found->address <= address ? found - routines.begin() : routines.size();
}

std::vector<Routine> read_routines(std::string_view elf) {
  const File file = cantFail(File::create(elf));
  const auto sections = cantFail(file.sections());
  const auto* table =
      llvm::find_if(sections, [](const auto& section) { return section.sh_type == SHT_SYMTAB; });
  if (table == sections.end()) return {};

  std::vector<Routine> routines;
  std::map<uint32_t, uint32_t> section_at;
  std::map<uint32_t, Code> code = find_code(file, *table);
  for (auto& [index, section] : code) {
    uint32_t covered = 0;
    for (auto entry = section.entries.begin(); entry != section.entries.end(); ++entry) {
      const auto next = std::next(entry);
      uint32_t end =
          next == section.entries.end() ? sections[index].sh_addr + sections[index].sh_size : next->first;
      covered = std::max(covered, entry->second.end);
      if (covered > entry->first) end = std::min(end, covered);
      if (end <= entry->first || entry->first < sections[index].sh_addr) continue;
      routines.push_back({.names = std::move(entry->second.names), .address = entry->first, .end = end});
      section_at[entry->first] = index;
    }
  }
  llvm::stable_sort(routines, [](const Routine& a, const Routine& b) { return a.address < b.address; });
  note_addresses(file, *table, routines);

  debug::Disassembler disassembler(file.getHeader().e_machine == EM_ARM);
  for (Routine& routine : routines) {
    const uint32_t index = section_at[routine.address];
    const llvm::ArrayRef<uint8_t> bytes = cantFail(file.getSectionContents(sections[index]));
    const bool runs_on = read_frame(
        routine, bytes.slice(routine.address - sections[index].sh_addr, routine.end - routine.address),
        code[index].data, disassembler);
    routine.runs_into_next = runs_on && routine_at(routines, routine.end) != routines.size();
    apply_shared_prologues(routine, routines);
    follow_thunk(routine, routines);
  }
  return routines;
}

}  // namespace vole::codegen
