// What firmware puts into a chip's memory, and the file formats that carry it. Readers throw Error, and
// take `path` only to name the file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vole::image {

struct Segment {
  uint32_t address = 0;
  std::vector<uint8_t> bytes;

  uint64_t end() const { return uint64_t{address} + bytes.size(); }
  bool operator==(const Segment&) const = default;
};

class Image {
 public:
  // Throws Error if the bytes overlap earlier ones or pass the end of the address space.
  void add(uint32_t address, std::span<const uint8_t> bytes);

  // In address order. None is empty, and no two touch.
  const std::vector<Segment>& segments() const { return segments_; }
  // A copy of any range, with erased flash (0xFF) where the image has nothing.
  std::vector<uint8_t> read(uint32_t address, size_t size) const;

  std::optional<uint32_t> entry;       // From ELF, and from HEX if it has one.
  std::optional<uint32_t> uf2_family;  // From UF2.

 private:
  std::vector<Segment> segments_;
};

enum class Format : uint8_t { elf, uf2, hex, binary };

// By extension: .elf, .uf2, .hex or .bin.
std::optional<Format> format_of(std::string_view path);

// Reads a file by its extension. A raw binary is placed at `binary_address`.
Image load_image(const std::string& path, uint32_t binary_address);

// The loadable segments, at their load addresses.
Image read_elf(std::string_view content, const std::string& path);
Image read_uf2(std::string_view content, const std::string& path);
Image read_hex(std::string_view content, const std::string& path);

std::string write_uf2(const Image& image, std::optional<uint32_t> family);
std::string write_hex(const Image& image);
// From the lowest address to the highest. Throws Error if the gaps would make that absurdly long.
std::string write_binary(const Image& image);

}  // namespace vole::image
