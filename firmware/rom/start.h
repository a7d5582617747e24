// In a program that uses a library in ROM.
#pragma once

#include "rom/identity.h"

extern "C" {

// Checks the ROM, sets up its data, installs the program's patches and runs its constructors. Returns 1.
int rom_lib_init();

// The program's console, and its way to stop.
void rom_lib_write(const char* bytes, rom_lib::Size count);
[[noreturn]] void rom_lib_exit(int status);

// If a program has this, it runs first and puts the library in place.
[[gnu::weak]] void rom_lib_load();

extern const rom_lib::Expectation rom_lib_expected;
extern const rom_lib::Word rom_lib_filled_slots[];  // One bit for each.
extern const rom_lib::Patch rom_lib_patches[];
}

namespace rom_lib {

template <typename T>
T* at(Word address) {
  return reinterpret_cast<T*>(static_cast<__UINTPTR_TYPE__>(address));
}

}  // namespace rom_lib
