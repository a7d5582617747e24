// In the ROM, if its code needs them: the console and a way to stop, which the running program lends it.
#include "rom/identity.h"

extern "C" {

rom_lib::Services rom_lib_services;

[[gnu::weak]] void vole_console_write(const char* bytes, rom_lib::Size count) {
  if (rom_lib_services.write != nullptr) rom_lib_services.write(bytes, count);
}

[[gnu::weak, noreturn]] void vole_exit(int status) {
  if (rom_lib_services.exit != nullptr) rom_lib_services.exit(status);
  __builtin_trap();
}

// The end of a panic. The program's ELF file does not describe the ROM's frames, so there is no trace.
[[gnu::weak, noreturn]] void vole_die() {
  vole_console_write("\n", 1);
  vole_exit(2);
}

[[gnu::weak, noreturn]] void _exit(int status) { vole_exit(status); }
[[gnu::weak, noreturn]] void abort() { vole_exit(134); }
[[gnu::weak]] void __cxa_pure_virtual() { abort(); }
}

// A virtual destructor names these, though a ROM has no heap.
[[gnu::weak]] void operator delete(void* /*object*/) noexcept {
  static constexpr char message[] = "fatal error: code in ROM cannot delete an object\n";
  vole_console_write(message, sizeof message - 1);
  vole_exit(2);
}

[[gnu::weak]] void operator delete(void* object, rom_lib::Size /*size*/) noexcept { operator delete(object); }
