// The header that the BL602's ROM wants at the start of flash, and the vendor's boot2 at the start of a
// firmware partition. docs/bl602-images.md gives its layout.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "image/image.h"

namespace vole::image::bl602 {

inline constexpr size_t header_size = 176;
inline constexpr uint32_t xip_address = 0x23000000;
// Where the body goes in an image that the ROM boots, and in a partition, where boot2 assumes it.
inline constexpr uint32_t direct_body_offset = 0x2000, partition_body_offset = 0x1000;

using FlashParameters = std::array<uint8_t, 84>;

// For the quad SPI flashes of Winbond and those that copy its commands.
FlashParameters usual_flash_parameters();

struct ClockSettings {
  enum Source : uint8_t { rc_32, crystal, pll_48, pll_120, pll_160, pll_192 };
  uint8_t crystal_kind = 4;  // 40 MHz
  uint8_t source = pll_160;
  uint8_t core_divider = 0;
  uint8_t bus_divider = 1;
  uint8_t flash_source = 3;
  uint8_t flash_divider = 1;
};

struct BootHeader {
  FlashParameters flash = usual_flash_parameters();
  ClockSettings clocks;
  uint32_t flags = 0x3300;  // Runs in place, with the cache on and two of its four ways given over to RAM.
  uint32_t body_size = 0;
  uint32_t entry = 0;
  uint32_t body_offset = direct_body_offset;

  uint32_t cache_ways_off() const { return (flags >> 12) & 0xf; }
};

// Checks what the ROM checks in an image that starts with a header: magic numbers, the three CRCs and the
// body's SHA-256. A `body_offset` other than zero overrides the header's. Throws Error with the reason.
BootHeader read_boot_image(std::span<const uint8_t> image, uint32_t body_offset = 0);

// The header, with its size, CRCs and hash filled in; erased flash; and the body, padded to 16 bytes.
std::string write_boot_image(BootHeader header, std::string body);
// The same for a program, which must begin, and be entered, at `xip_address`. Throws Error.
std::string write_boot_image(const BootHeader& header, const Image& program);

}  // namespace vole::image::bl602
