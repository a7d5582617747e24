// The flash that the program leaves free. Offsets count from its start, which moves when the program grows;
// its end stays. The CPU stands still while flash is written, and so do interrupts.
#pragma once

#include "chip.h"
#include "drivers/types.h"

namespace vole {

namespace flash {

inline constexpr size_t erase_size = 4096;
inline constexpr size_t write_size = chip::flash_write_size;

uintptr_t start();
uintptr_t end();
inline size_t size() { return end() - start(); }

[[nodiscard]] Error read(size_t offset, Buffer buffer);
// Clears bits, at any offset and for any length. Only erasing sets them again.
[[nodiscard]] Error write(size_t offset, Bytes bytes);
[[nodiscard]] Error erase(size_t first_block, size_t count);

}  // namespace flash

// Each chip provides these. They change one aligned block, and the words are in RAM.
namespace chip {

// The address at which data must end, if the linker script cannot know.
uintptr_t flash_limit();
void write_flash(uintptr_t address, const uint32_t* words);
void erase_flash(uintptr_t address);

}  // namespace chip
}  // namespace vole
