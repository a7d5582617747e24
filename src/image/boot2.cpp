#include "image/boot2.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include "image/elf.h"
#include "support/error.h"

namespace vole::image {

uint32_t boot2_crc(std::span<const uint8_t> code) {
  // JamCRC is the same CRC with the bits of its input and output reflected.
  llvm::JamCRC crc;
  for (uint8_t byte : code) crc.update(llvm::reverseBits(byte));
  return llvm::reverseBits(crc.getCRC());
}

void patch_boot2(std::string& elf) {
  for (const Section& section : read_sections(elf, "the linker's output")) {
    if (section.name != ".boot2" || section.size != boot2_size || !section.has_content) continue;
    uint32_t crc = boot2_crc(llvm::arrayRefFromStringRef(elf).slice(section.file_offset, boot2_code_size));
    llvm::support::endian::write32le(&elf[section.file_offset + boot2_code_size], crc);
    return;
  }
  throw Error("rp2040-boot-patch needs a .boot2 section of exactly 256 bytes");
}

}  // namespace vole::image
