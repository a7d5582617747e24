#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vole::rom {

// What a ROM's finished ELF file holds.
struct LinkedRom {
  explicit LinkedRom(std::string_view elf);

  struct Variable {
    std::string name;
    uint64_t size = 0;
  };

  std::map<std::string, uint64_t> addresses;  // Of global symbols, with the Thumb bit.
  std::vector<Variable> variables;            // Everything writable, in address order.
  std::vector<uint8_t> image;                 // Code, constants, and the first values of the data.
};

}  // namespace vole::rom
