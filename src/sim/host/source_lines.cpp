#include "sim/host/source_lines.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include "sim/core/bus.h"

namespace vole::sim {

std::string describe_code(const std::string& elf_path, uint32_t address) {
  std::string text;
  llvm::symbolize::LLVMSymbolizer symbolizer;
  const llvm::DIInliningInfo frames =
      llvm::expectedToOptional(symbolizer.symbolizeInlinedCode(elf_path, {.Address = address}))
          .value_or(llvm::DIInliningInfo());
  for (unsigned i = 0; i < frames.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = frames.getFrame(i);
    if (frame.FunctionName == llvm::DILineInfo::BadString) continue;
    const std::string place =
        frame.Line == 0 ? hex(address) : frame.FileName + ":" + std::to_string(frame.Line);
    text += "\n  at " + frame.FunctionName + " (" + place + ")";
  }
  return text.empty() ? "\n  at " + hex(address) : text;
}

}  // namespace vole::sim
