#include "drivers/flash.h"

#include "platform.h"

namespace vole::flash {
namespace {

bool fits(size_t offset, size_t count, size_t room) { return offset <= room && count <= room - offset; }

}  // namespace

uintptr_t start() {
  return lesser((reinterpret_cast<uintptr_t>(vole_image_end) + erase_size - 1) / erase_size * erase_size,
                end());
}

uintptr_t end() {
  return lesser(reinterpret_cast<uintptr_t>(vole_flash_end), chip::flash_limit()) / erase_size * erase_size;
}

Error read(size_t offset, Buffer buffer) {
  if (!fits(offset, buffer.size, size())) return Error::out_of_range;
  for (size_t index = 0; index != buffer.size; ++index) {
    buffer.data[index] = register_at<uint8_t>(start() + offset + index);
  }
  return Error::none;
}

// Ones change nothing, so they fill the rest of a block.
Error write(size_t offset, Bytes bytes) {
  if (!fits(offset, bytes.size, size())) return Error::out_of_range;
  while (bytes.size != 0) {
    uint32_t words[write_size / 4];
    const size_t skipped = offset % write_size;
    const size_t count = lesser(bytes.size, write_size - skipped);
    __builtin_memset(words, 0xFF, write_size);
    __builtin_memcpy(reinterpret_cast<char*>(words) + skipped, bytes.data, count);
    chip::write_flash(start() + offset - skipped, words);
    offset += count;
    bytes = bytes.from(count);
  }
  return Error::none;
}

Error erase(size_t first_block, size_t count) {
  if (!fits(first_block, count, size() / erase_size)) return Error::out_of_range;
  for (; count != 0; --count) chip::erase_flash(start() + first_block++ * erase_size);
  return Error::none;
}

}  // namespace vole::flash
