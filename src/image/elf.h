// What a 32-bit little-endian ELF file says beyond its bytes. Both functions throw Error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vole::image {

struct Symbol {
  std::string name;
  uint32_t address = 0;  // Without the Thumb bit.
  uint32_t size = 0;
  bool is_function = false;
  uint32_t section = 0;  // Index into the sections; zero for an absolute symbol.
};

struct Section {
  std::string name;
  uint32_t address = 0;
  uint32_t size = 0;
  uint32_t file_offset = 0;
  bool in_memory = false;
  bool has_content = false;
  bool writable = false;
  bool executable = false;
};

// The named symbols that the file defines, in address order.
std::vector<Symbol> read_symbols(std::string_view content, const std::string& path);
std::vector<Section> read_sections(std::string_view content, const std::string& path);

}  // namespace vole::image
