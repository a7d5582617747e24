// What a library in ROM asks of the build of a program that uses it. src/rom fills this in.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "target/target.h"

namespace vole::build {

struct Range {
  uint32_t start = 0;
  uint32_t size = 0;

  uint64_t end() const { return uint64_t{start} + size; }
  bool overlaps(Range other) const {
    return size != 0 && other.size != 0 && start < other.end() && other.start < end();
  }
  bool contains(Range other) const {
    return other.size == 0 || (start <= other.start && other.end() <= end());
  }
  std::string text() const;  // As "0x30000:0x8000".
};

// Whether the ELF file also loads the library.
enum class RomImage : uint8_t { left_out, always, if_in_flash };

struct RomUse {
  Range code;
  Range data;
  std::vector<uint8_t> bytes;  // From code.start.
  RomImage image = RomImage::left_out;
  bool carried = false;  // The program copies the library to RAM.
  std::vector<std::string> sources;
  std::vector<std::string> functions;  // All that the ROM offers.
  // Sees the names of the functions that the program defines. May warn, or throw Error.
  std::function<void(const std::vector<std::string>&)> review;
};

struct LinkerFlags {
  std::vector<std::string> before_script;
  std::vector<std::string> after_script;
};

// Given a program that was linked without regard to the ROM, the linker's flags that keep it clear.
LinkerFlags flags_to_avoid(const RomUse& rom, const std::string& elf);
// Throws Error if the program occupies any of the ROM's ranges. Then adds the image, as `rom.image` asks.
std::string finish_with_rom(const RomUse& rom, std::string elf);
// An ELF file that loads both the program at that path and the library. Throws Error.
std::string load_with_rom(const RomUse& rom, const target::Target& target, const std::string& path);

}  // namespace vole::build
