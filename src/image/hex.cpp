// Intel HEX. A record is a colon and these bytes: length, 16-bit offset, type, data, checksum.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "image/image.h"
#include "support/error.h"
#include "support/text.h"

namespace vole::image {
namespace {

namespace endian = llvm::support::endian;

enum RecordType : uint8_t { data, end_of_file, segment_base, segment_entry, linear_base, linear_entry };

constexpr size_t record_overhead = 5;
constexpr uint32_t record_size = 16;

uint8_t sum(std::span<const uint8_t> bytes) { return std::accumulate(bytes.begin(), bytes.end(), 0U); }

std::string record(RecordType type, uint32_t offset, std::span<const uint8_t> payload) {
  std::vector<uint8_t> bytes = {static_cast<uint8_t>(payload.size()), static_cast<uint8_t>(offset >> 8),
                                static_cast<uint8_t>(offset), type};
  bytes.insert(bytes.end(), payload.begin(), payload.end());
  bytes.push_back(-sum(bytes));
  return ":" + llvm::toHex(bytes) + "\n";
}

std::array<uint8_t, 4> big_endian(uint32_t value) {
  std::array<uint8_t, 4> bytes{};
  endian::write32be(bytes.data(), value);
  return bytes;
}

}  // namespace

Image read_hex(std::string_view content, const std::string& path) {
  llvm::StringRef text = without_byte_order_mark(content);
  Image image;
  uint32_t base = 0;
  size_t number = 0;
  auto fault = [&](const char* why) { return Error(path + ":" + std::to_string(number) + ": " + why); };
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if ((line = line.trim()).empty()) continue;
    std::string decoded;
    if (!line.consume_front(":") || line.size() % 2 != 0 || !llvm::tryGetFromHex(line, decoded)) {
      throw fault("not an Intel HEX record");
    }
    std::span<const uint8_t> bytes = llvm::arrayRefFromStringRef(decoded);
    if (bytes.size() < record_overhead || bytes.size() != bytes[0] + record_overhead) {
      throw fault("the record's length is wrong");
    }
    if (sum(bytes) != 0) throw fault("the record's checksum is wrong");
    std::span<const uint8_t> payload = bytes.subspan(4, bytes[0]);
    uint8_t type = bytes[3];
    if (type == end_of_file) return image;
    if (type == data) {
      image.add(base + endian::read16be(&bytes[1]), payload);
    } else if ((type == segment_base || type == linear_base) && payload.size() == 2) {
      base = uint32_t{endian::read16be(payload.data())} << (type == linear_base ? 16 : 4);
    } else if (type == linear_entry && payload.size() == 4) {
      image.entry = endian::read32be(payload.data());
    } else if (type == segment_entry && payload.size() == 4) {
      image.entry = endian::read16be(payload.data()) * 16 + endian::read16be(&payload[2]);
    } else {
      throw fault("unknown kind of record");
    }
  }
  throw Error(path + " is cut short: it lacks the end-of-file record");
}

std::string write_hex(const Image& image) {
  std::string text;
  uint32_t base = 0;
  for (const Segment& segment : image.segments()) {
    uint32_t address = segment.address;
    for (std::span<const uint8_t> rest = segment.bytes; !rest.empty();) {
      if (address >> 16 != base) {
        base = address >> 16;
        std::array<uint8_t, 4> bytes = big_endian(address);
        text += record(linear_base, 0, std::span(bytes).first(2));
      }
      size_t size = std::min<size_t>(rest.size(), record_size - address % record_size);
      text += record(data, address, rest.first(size));
      rest = rest.subspan(size);
      address += size;
    }
  }
  if (image.entry) text += record(linear_entry, 0, big_endian(*image.entry));
  return text + record(end_of_file, 0, {});
}

}  // namespace vole::image
