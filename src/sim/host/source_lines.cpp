#include "sim/host/source_lines.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ObjectFile.h>

#include "image/elf.h"
#include "sim/core/bus.h"

namespace vole::sim {
namespace {

std::string from_debug_information(const std::string& elf, uint32_t address) {
  using Specifier = llvm::DILineInfoSpecifier;
  const auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile({elf, ""}));
  if (!object) return "";
  // Other toolchains' oddities in DWARF are not worth the user's attention.
  const auto context =
      llvm::DWARFContext::create(**object, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
                                 llvm::consumeError, llvm::consumeError);
  const llvm::DIInliningInfo frames = context->getInliningInfoForAddress(
      {.Address = address},
      Specifier(Specifier::FileLineInfoKind::AbsoluteFilePath, llvm::DINameKind::LinkageName));
  std::string text;
  for (unsigned i = 0; i < frames.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = frames.getFrame(i);
    const std::string place =
        frame.Line == 0 ? hex(address) : frame.FileName + ":" + std::to_string(frame.Line);
    const bool named = frame.FunctionName != llvm::DILineInfo::BadString;
    if (named || frame.Line != 0)
      text += "\n  at " + (named ? llvm::demangle(frame.FunctionName) + " (" + place + ")" : place);
  }
  return text;
}

}  // namespace

std::string describe_code(const std::string& elf, uint32_t address) {
  if (elf.empty()) return "\n  at " + hex(address);
  if (std::string text = from_debug_information(elf, address); !text.empty()) return text;
  for (const image::Symbol& symbol : image::read_symbols(elf, "the program"))
    if (symbol.is_function && address - symbol.address < symbol.size)
      return "\n  at " + llvm::demangle(symbol.name) + " (" + hex(address) + ")";
  return "\n  at " + hex(address);
}

}  // namespace vole::sim
