// What a ROM promises to the programs that use it. Users keep manifest.json for as long as their chips
// exist, so every later release must read every earlier version. docs/rom.md lists the keys.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "build/rom_use.h"

namespace vole::rom {

using build::Range;

// The library's own start-up, which needs no source.
inline constexpr std::string_view init_function = "rom_lib_init";

struct Signature {
  std::string text;                            // As "i32 (struct lfs*, u32)". Empty if it is not known.
  std::map<std::string, std::string> layouts;  // Of each struct that the text leads to, by name.

  bool operator==(const Signature&) const = default;
};

struct Slot {
  std::string library;
  std::string function;  // Empty if the slot is reserved.
  uint32_t address = 0;  // With the Thumb bit.
  uint32_t fingerprint = 0;
  Signature signature;
  bool patch = false;
  bool routed = false;               // The ROM's own calls go through a word of RAM.
  std::vector<std::string> callers;  // Within the ROM, if `patch`.

  bool is_reserved() const { return function.empty(); }
  bool operator==(const Slot&) const = default;
};

struct Manifest {
  std::string abi;  // The CPU and its calling convention; see abi_of.
  bool bti = false;
  Range code;
  Range data;
  uint32_t build = 0;        // Differs between any two images.
  std::string image_sha256;  // Of rom.bin.
  std::vector<Slot> slots;
};

std::string format_manifest(const Manifest& manifest);
// Throws Error, naming `path`.
Manifest parse_manifest(std::string_view text, const std::string& path);
// Takes the file, or the folder that holds it.
Manifest read_manifest(const std::string& path);

// The start of the text's SHA-256, and never zero. ROMs hold these, so the method cannot change.
uint32_t fingerprint(std::string_view text);
// Covers the function's name, signature and layouts.
uint32_t fingerprint(const Slot& slot);
std::string sha256_text(const std::vector<uint8_t>& bytes);

}  // namespace vole::rom
