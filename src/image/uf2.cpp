#include <llvm/Support/Endian.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "image/image.h"
#include "support/error.h"

namespace vole::image {
namespace {

using Word = llvm::support::ulittle32_t;

constexpr uint32_t magic_first = 0x0A324655;
constexpr uint32_t magic_second = 0x9E5D5157;
constexpr uint32_t magic_last = 0x0AB16F30;
constexpr uint32_t not_for_flash = 0x1;
constexpr uint32_t has_family = 0x2000;
constexpr uint32_t page_size = 256;
constexpr uint32_t sector_size = 4096;

struct Block {
  Word first, second, flags, address, size, number, total, family;
  std::array<uint8_t, 476> payload;
  Word last;
};
static_assert(sizeof(Block) == 512);

// The RP2040's ROM tracks erased sectors by block number, so every sector but the last must be sent whole.
std::vector<uint32_t> pages_to_send(const Image& image) {
  std::set<uint32_t> pages;
  for (const Segment& segment : image.segments()) {
    uint64_t unit = &segment == &image.segments().back() ? page_size : sector_size;
    uint64_t end = (segment.end() + unit - 1) / unit * unit;
    for (uint64_t page = segment.address & ~(sector_size - 1); page < end; page += page_size)
      pages.insert(page);
  }
  return {pages.begin(), pages.end()};
}

}  // namespace

Image read_uf2(std::string_view content, const std::string& path) {
  if (content.empty() || content.size() % sizeof(Block) != 0) {
    throw Error(path + " is not a whole UF2 file: its size is not a multiple of 512 bytes");
  }
  Image image;
  size_t count = content.size() / sizeof(Block);
  for (size_t index = 0; index < count; ++index) {
    Block block;
    std::memcpy(&block, &content[index * sizeof block], sizeof block);
    if (block.first != magic_first || block.second != magic_second || block.last != magic_last ||
        block.size > block.payload.size()) {
      throw Error(path + ": block " + std::to_string(index) + " is not a UF2 block");
    }
    if (block.total > count) {
      throw Error(path + " is cut short: it has " + std::to_string(count) + " of " +
                  std::to_string(block.total.value()) + " blocks");
    }
    if (block.flags & not_for_flash) continue;
    if (block.flags & has_family) image.uf2_family = block.family;
    image.add(block.address, std::span(block.payload).first(block.size));
  }
  return image;
}

std::string write_uf2(const Image& image, std::optional<uint32_t> family) {
  std::vector<uint32_t> pages = pages_to_send(image);
  std::string content(pages.size() * sizeof(Block), '\0');
  for (size_t index = 0; index < pages.size(); ++index) {
    Block block{};
    block.first = magic_first;
    block.second = magic_second;
    block.flags = family ? has_family : 0;
    block.address = pages[index];
    block.size = page_size;
    block.number = index;
    block.total = pages.size();
    block.family = family.value_or(0);
    std::ranges::copy(image.read(pages[index], page_size), block.payload.begin());
    block.last = magic_last;
    std::memcpy(&content[index * sizeof block], &block, sizeof block);
  }
  return content;
}

}  // namespace vole::image
