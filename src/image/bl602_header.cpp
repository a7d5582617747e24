#include "image/bl602_header.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/SHA256.h>

#include <algorithm>
#include <cstring>

#include "support/error.h"

namespace vole::image::bl602 {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::write32le;

constexpr size_t revision_at = 4, flash_at = 12, clocks_at = 104, flags_at = 116, size_at = 120,
                 entry_at = 124;
constexpr size_t offset_at = 128, hash_at = 132;
constexpr uint32_t no_segments = 1U << 8, ignore_crc = 1U << 16, ignore_hash = 1U << 17,
                   signed_or_encrypted = 0xf;

// A part of the header that begins with a magic number, and whose CRC follows it.
struct Part {
  const char* name;
  const char* magic;
  size_t magic_at, start, end;
};
constexpr std::array<Part, 3> parts{{{"flash parameters", "FCFG", 8, flash_at, 96},
                                     {"clock settings", "PCFG", 100, clocks_at, 112},
                                     {"boot header", "BFNP", 0, 0, 172}}};

uint32_t crc_of(const uint8_t* header, const Part& part) {
  return llvm::crc32({header + part.start, header + part.end});
}

// The ROM obeys the flag that waives the header's CRC. A header whose CRC is right once that flag is cleared
// was not made so, though: the flag is the damage.
bool waives_crc(const uint8_t* header) {
  std::array<uint8_t, header_size> repaired{};
  std::copy_n(header, header_size, repaired.begin());
  const uint32_t flags = read32le(header + flags_at);
  write32le(&repaired[flags_at], flags & ~ignore_crc);
  return (flags & ignore_crc) != 0 &&
         crc_of(repaired.data(), parts.back()) != read32le(header + parts.back().end);
}

void check_parts(const uint8_t* header) {
  if (std::memcmp(header, parts.back().magic, 4) != 0)
    throw Error("it does not begin with a boot header (BFNP)");
  const bool crc_ignored = waives_crc(header);
  for (const Part& part : parts) {
    if (std::memcmp(header + part.magic_at, part.magic, 4) != 0)
      throw Error(std::string("the magic number of the ") + part.name + ", " + part.magic + ", is missing");
    const uint32_t stored = read32le(header + part.end);
    if (stored != crc_of(header, part) && !(&part == &parts.back() && crc_ignored))
      throw Error(std::string("the CRC of the ") + part.name + " is wrong");
  }
}

}  // namespace

FlashParameters usual_flash_parameters() {
  return {
      0x04, 0x01, 0x01, 0x01,  // Quad I/O, continuous reads, a cycle of delay, inverted clock.
      0x66, 0x99, 0xff, 0x03,  // Commands to reset, and to leave continuous reads.
      0x9f, 0x00, 0x9f, 0x00,  // To read the JEDEC ID.
      0x04, 0xef, 0x00, 0x01,  // Sectors of 4 KiB, the maker, pages of 256 bytes.
      0xc7, 0x20, 0x52, 0xd8,  // To erase the chip, a sector, 32 KiB and 64 KiB.
      0x06, 0x02, 0x32, 0x00,  // To enable writing, and to program.
      // Six ways to read, each with its count of dummy bytes, and to program in QPI mode.
      0x0b, 0x01, 0x0b, 0x01, 0x3b, 0x01, 0xbb, 0x00, 0x6b, 0x01, 0xeb, 0x02, 0xeb, 0x02, 0x02, 0x50,
      // Where the status registers have their write-enable, quad-enable and busy bits; the command to wake.
      0x00, 0x01, 0x00, 0x01, 0x01, 0x00, 0x02, 0x01, 0x01, 0x01, 0xab, 0x01, 0x05, 0x35, 0x00, 0x00, 0x01,
      0x31, 0x00, 0x00,                                // To read and write those registers.
      0x38, 0xff, 0x20, 0xff,                          // To enter and leave QPI and continuous reads.
      0x77, 0x03, 0x02, 0x40, 0x77, 0x03, 0x02, 0xf0,  // To turn wrapped bursts on and off.
      // Milliseconds allowed for each kind of erase and for a page, and the delay after waking.
      0x2c, 0x01, 0xb0, 0x04, 0xb0, 0x04, 0x05, 0x00, 0x40, 0x0d, 0x03, 0x00};
}

BootHeader read_boot_image(std::span<const uint8_t> image, uint32_t body_offset) {
  if (image.size() < header_size) throw Error("it is shorter than a boot header");
  const uint8_t* bytes = image.data();
  check_parts(bytes);
  BootHeader header{.flags = read32le(bytes + flags_at),
                    .body_size = read32le(bytes + size_at),
                    .entry = read32le(bytes + entry_at),
                    .body_offset = body_offset != 0 ? body_offset : read32le(bytes + offset_at)};
  std::memcpy(header.flash.data(), bytes + flash_at, header.flash.size());
  std::memcpy(&header.clocks, bytes + clocks_at, sizeof header.clocks);
  if ((header.flags & no_segments) == 0)
    throw Error("it is an image for loading into RAM, not for running from flash");
  if ((header.flags & signed_or_encrypted) != 0)
    throw Error("it is signed or encrypted, which is not supported");
  if ((header.flags & ignore_hash) != 0) return header;

  const uint64_t end = uint64_t{header.body_offset} + header.body_size;
  if (end > image.size())
    throw Error("it is cut short: the header promises " + std::to_string(end) + " bytes, and there are " +
                std::to_string(image.size()));
  const auto hash = llvm::SHA256::hash({bytes + header.body_offset, header.body_size});
  if (!std::equal(hash.begin(), hash.end(), bytes + hash_at))
    throw Error("the body does not have the SHA-256 that the header gives");
  return header;
}

std::string write_boot_image(BootHeader header, std::string body) {
  body.resize((body.size() + 15) / 16 * 16, '\0');
  std::array<uint8_t, header_size> bytes{};
  write32le(&bytes[revision_at], 1);
  std::ranges::copy(header.flash, &bytes[flash_at]);
  std::memcpy(&bytes[clocks_at], &header.clocks, sizeof header.clocks);
  write32le(&bytes[flags_at], header.flags);
  write32le(&bytes[size_at], body.size());
  write32le(&bytes[entry_at], header.entry);
  write32le(&bytes[offset_at], header.body_offset);
  std::ranges::copy(llvm::SHA256::hash(llvm::arrayRefFromStringRef(body)), &bytes[hash_at]);
  for (const Part& part : parts) {
    std::memcpy(&bytes[part.magic_at], part.magic, 4);
    write32le(&bytes[part.end], crc_of(bytes.data(), part));
  }
  std::string image(bytes.begin(), bytes.end());
  image.resize(header.body_offset, '\xff');
  return image + body;
}

std::string write_boot_image(const BootHeader& header, const Image& program) {
  if (program.segments().empty() || program.segments().front().address != xip_address ||
      program.entry.value_or(xip_address) != xip_address)
    throw Error(
        "a BL602 starts its program at 0x23000000, so the linker script must put the entry point there");
  return write_boot_image(header, write_binary(program));
}

}  // namespace vole::image::bl602
