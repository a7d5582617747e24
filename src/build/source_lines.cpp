#include "build/source_lines.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

namespace vole::build {

std::string explain_fault(const std::string& elf, const std::string& console_line) {
  llvm::StringRef report = console_line;
  uint32_t address = 0;
  if (!report.consume_front("fatal error: hard fault at 0x") || report.consumeInteger(16, address)) return {};
  auto file =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(elf, "")));
  if (!file) return {};

  llvm::DILineInfoSpecifier wanted(llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                                   llvm::DINameKind::ShortName);
  llvm::DIInliningInfo frames =
      llvm::DWARFContext::create(**file)->getInliningInfoForAddress({address}, wanted);
  std::string text;
  for (uint32_t index = 0; index < frames.getNumberOfFrames(); ++index) {
    const llvm::DILineInfo& frame = frames.getFrame(index);
    text += frame.FunctionName + "\n\t" + frame.FileName + ":" + std::to_string(frame.Line) + "\n";
  }
  return text;
}

}  // namespace vole::build
