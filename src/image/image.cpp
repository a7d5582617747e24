#include "image/image.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::image {

void Image::add(uint32_t address, std::span<const uint8_t> bytes) {
  if (bytes.empty()) return;
  uint64_t end = uint64_t{address} + bytes.size();
  if (end > uint64_t{1} << 32) throw Error("the image passes the end of the address space");
  auto next = std::ranges::upper_bound(segments_, address, {}, &Segment::address);
  bool has_previous = next != segments_.begin();
  if ((has_previous && next[-1].end() > address) || (next != segments_.end() && next->address < end)) {
    throw Error("the image gives two contents for the bytes from 0x" + llvm::utohexstr(address));
  }
  auto grown = has_previous && next[-1].end() == address ? next - 1 : segments_.insert(next, {address});
  grown->bytes.insert(grown->bytes.end(), bytes.begin(), bytes.end());
  if (next = grown + 1; next != segments_.end() && next->address == end) {
    grown->bytes.insert(grown->bytes.end(), next->bytes.begin(), next->bytes.end());
    segments_.erase(next);
  }
}

std::vector<uint8_t> Image::read(uint32_t address, size_t size) const {
  std::vector<uint8_t> bytes(size, 0xFF);
  for (const Segment& segment : segments_) {
    uint32_t from = std::max(address, segment.address);
    uint64_t to = std::min(uint64_t{address} + size, segment.end());
    if (from < to) std::copy_n(&segment.bytes[from - segment.address], to - from, &bytes[from - address]);
  }
  return bytes;
}

std::optional<Format> format_of(std::string_view path) {
  std::string ending = llvm::StringRef(extension(path)).lower();
  if (ending == ".elf") return Format::elf;
  if (ending == ".uf2") return Format::uf2;
  if (ending == ".hex") return Format::hex;
  if (ending == ".bin") return Format::binary;
  return std::nullopt;
}

Image load_image(const std::string& path, uint32_t binary_address) {
  std::optional<Format> format = format_of(path);
  if (!format) throw Error(path + " is not an image: expected .elf, .uf2, .hex or .bin");
  std::string content = read_file(path);
  if (format == Format::elf) return read_elf(content, path);
  if (format == Format::uf2) return read_uf2(content, path);
  if (format == Format::hex) return read_hex(content, path);
  Image image;
  image.add(binary_address, llvm::arrayRefFromStringRef(content));
  return image;
}

std::string write_binary(const Image& image) {
  constexpr uint64_t longest = 128 << 20;
  if (image.segments().empty()) return {};
  uint32_t start = image.segments().front().address;
  uint64_t size = image.segments().back().end() - start;
  if (size > longest) {
    throw Error("a raw binary would span " + std::to_string(size) + " bytes, most of them gaps: use .hex");
  }
  return llvm::toStringRef(image.read(start, size)).str();
}

}  // namespace vole::image
