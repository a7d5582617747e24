#include "debug/source_map.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFDebugFrame.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ObjectFile.h>

#include "support/error.h"

namespace vole::debug {
namespace {

using llvm::dwarf::UnwindLocation;

// For ARMv6-M, LLVM says where it pushes r8 to r11, but leaves them out of the frame's size from then on.
int32_t bytes_saved_below_stack(const llvm::dwarf::UnwindRow& row) {
  int32_t bytes = 0;
  for (uint32_t high = 8; high <= 11 && row.getCFAValue().getRegister() == 13; ++high) {
    const std::optional<UnwindLocation> saved = row.getRegisterLocations().getRegisterLocation(high);
    if (saved && saved->getLocation() == UnwindLocation::CFAPlusOffset)
      bytes = std::max(bytes, -saved->getOffset() - row.getCFAValue().getOffset());
  }
  return bytes;
}

std::optional<FrameRule> rule_of(const llvm::dwarf::UnwindRow& row, uint32_t stack_register,
                                 uint32_t link_register, int32_t uncounted) {
  const UnwindLocation& top = row.getCFAValue();
  if (top.getLocation() != UnwindLocation::RegPlusOffset || top.getRegister() != stack_register)
    return std::nullopt;
  FrameRule rule{.size = static_cast<uint32_t>(top.getOffset() + uncounted)};
  const std::optional<UnwindLocation> saved = row.getRegisterLocations().getRegisterLocation(link_register);
  if (!saved || saved->getLocation() == UnwindLocation::Same) return rule;
  if (saved->getLocation() != UnwindLocation::CFAPlusOffset) return std::nullopt;
  rule.return_offset = rule.size + saved->getOffset();
  return rule;
}

}  // namespace

struct SourceMap::Dwarf {
  std::unique_ptr<llvm::object::ObjectFile> file;
  std::unique_ptr<llvm::DWARFContext> context;
};

SourceMap::SourceMap(const std::string& elf)
    : symbols_(image::read_symbols(elf, "the program")), dwarf_(std::make_unique<Dwarf>()) {
  auto file = llvm::object::ObjectFile::createObjectFile({elf, ""});
  if (!file) throw Error("cannot read the program: " + llvm::toString(file.takeError()));
  dwarf_->file = std::move(*file);
  // Other toolchains' oddities in DWARF are not worth the user's attention.
  dwarf_->context =
      llvm::DWARFContext::create(*dwarf_->file, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
                                 "", llvm::consumeError, llvm::consumeError);
}

SourceMap::~SourceMap() = default;

bool SourceMap::is_arm() const { return dwarf_->file->getArch() != llvm::Triple::riscv32; }

const image::Symbol* SourceMap::function_at(uint32_t address) const {
  const auto found = llvm::find_if(symbols_, [&](const image::Symbol& symbol) {
    return symbol.is_function && address - symbol.address < symbol.size;
  });
  return found == symbols_.end() ? nullptr : &*found;
}

const image::Symbol* SourceMap::function_named(const std::string& name) const {
  const auto found =
      llvm::find_if(symbols_, [&](const image::Symbol& symbol) { return symbol.name == name; });
  return found == symbols_.end() ? nullptr : &*found;
}

std::map<uint32_t, std::string_view> SourceMap::code_of(const image::Symbol& function) const {
  const auto section = std::next(dwarf_->file->section_begin(), function.section);
  const llvm::StringRef bytes = llvm::expectedToOptional(section->getContents())
                                    .value_or("")
                                    .substr(function.address - section->getAddress(), function.size);
  // The symbol $d marks where data begins, and $t or $x where it ends.
  std::map<uint32_t, bool> is_code{{0, true}, {bytes.size(), false}};
  for (const llvm::object::SymbolRef& symbol : dwarf_->file->symbols()) {
    const llvm::StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    const uint64_t offset = llvm::expectedToOptional(symbol.getValue()).value_or(0) - function.address;
    if (name.starts_with("$") && offset < bytes.size() && section->containsSymbol(symbol))
      is_code[offset] = !name.starts_with("$d");
  }
  std::map<uint32_t, std::string_view> runs;
  for (auto mark = is_code.begin(); mark->first != bytes.size(); ++mark)
    if (mark->second) runs[function.address + mark->first] = bytes.slice(mark->first, std::next(mark)->first);
  return runs;
}

InlinedPlaces SourceMap::places_of(uint32_t address) const {
  using Specifier = llvm::DILineInfoSpecifier;
  const llvm::DIInliningInfo frames = dwarf_->context->getInliningInfoForAddress(
      {.Address = address},
      Specifier(Specifier::FileLineInfoKind::AbsoluteFilePath, llvm::DINameKind::LinkageName));
  const auto known = [](const std::string& text) { return text == llvm::DILineInfo::BadString ? "" : text; };
  InlinedPlaces places;
  for (unsigned i = 0; i < frames.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = frames.getFrame(i);
    places.push_back({llvm::demangle(known(frame.FunctionName)), known(frame.FileName), frame.Line});
  }
  if (places.empty()) places.emplace_back();
  const image::Symbol* symbol = function_at(address);
  if (places.back().function.empty() && symbol != nullptr)
    places.back().function = llvm::demangle(symbol->name);
  return places;
}

std::optional<FrameRule> SourceMap::frame_rule(uint32_t address) const {
  const std::optional<const llvm::DWARFDebugFrame*> frames =
      llvm::expectedToOptional(dwarf_->context->getDebugFrame());
  if (!frames) return std::nullopt;
  for (const llvm::dwarf::FrameEntry& entry : **frames) {
    const auto* function = llvm::dyn_cast<llvm::dwarf::FDE>(&entry);
    // The linker leaves the functions that it has dropped at address 0.
    if (function == nullptr || function->getInitialLocation() == 0 ||
        address - function->getInitialLocation() >= function->getAddressRange())
      continue;
    const auto table = llvm::expectedToOptional(llvm::dwarf::createUnwindTable(function));
    if (!table) return std::nullopt;
    std::optional<FrameRule> rule;
    int32_t uncounted = 0;
    for (const llvm::dwarf::UnwindRow& row : *table) {
      if (row.getAddress() > address) break;
      if (is_arm()) uncounted = std::max(uncounted, bytes_saved_below_stack(row));
      rule = is_arm() ? rule_of(row, 13, 14, uncounted) : rule_of(row, 2, 1, 0);
    }
    return rule;
  }
  return std::nullopt;
}

}  // namespace vole::debug
