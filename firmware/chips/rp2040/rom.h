#pragma once

#include "platform.h"

namespace vole::rp2040 {

// A function of the boot ROM, by its two letters (datasheet, section 2.8.3).
template <typename Signature>
Signature* rom_function(char first, char second) {
  // The optimiser takes the lowest addresses for null.
  uintptr_t pointers = 0x14;
  asm("" : "+r"(pointers));
  const uintptr_t table = register_at<uint16_t>(pointers);
  auto* look_up =
      reinterpret_cast<void* (*)(uintptr_t, uint32_t)>(uintptr_t{register_at<uint16_t>(pointers + 4)});
  return reinterpret_cast<Signature*>(look_up(table, first | second << 8));
}

// Restarts as the USB drive that takes a UF2 file.
[[noreturn]] inline void restart_in_bootloader() {
  rom_function<void(uint32_t, uint32_t)>('U', 'B')(0, 0);
  __builtin_unreachable();
}

}  // namespace vole::rp2040
