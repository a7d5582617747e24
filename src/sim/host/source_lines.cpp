#include "sim/host/source_lines.h"

#include "debug/source_map.h"
#include "sim/core/bus.h"

namespace vole::sim {

std::string describe_code(const std::string& elf, uint32_t address) {
  if (elf.empty()) return "\n  at " + hex(address);
  std::string text;
  for (const debug::SourcePlace& place : debug::SourceMap(elf).places_of(address)) {
    const std::string where = place.line == 0 ? hex(address) : place.file + ":" + std::to_string(place.line);
    text += "\n  at " + (place.function.empty() ? where : place.function + " (" + where + ")");
  }
  return text;
}

}  // namespace vole::sim
