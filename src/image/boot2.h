// The RP2040's ROM runs the first 256 bytes of flash only if the last four are a CRC of the rest.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace vole::image {

inline constexpr size_t boot2_size = 256;
inline constexpr size_t boot2_code_size = boot2_size - 4;

// CRC-32/MPEG-2, which boot2 stores little-endian.
uint32_t boot2_crc(std::span<const uint8_t> code);

// Writes the CRC into the .boot2 section of an ELF file. Throws Error if it has no such section of 256 bytes.
void patch_boot2(std::string& elf);

}  // namespace vole::image
