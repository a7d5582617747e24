// In a program that another toolchain links, unless it defines these itself. They draw in no library.
#include "rom/start.h"

extern "C" {

[[gnu::weak]] int printf(const char* format, ...);
[[gnu::weak]] int putchar(int character);
[[gnu::weak]] void _exit(int status);

[[gnu::weak]] void rom_lib_write(const char* bytes, rom_lib::Size count) {
  for (; count != 0; --count, ++bytes) {
    if (putchar != nullptr) {
      putchar(*bytes);
    } else if (printf != nullptr) {
      printf("%c", *bytes);
    }
  }
}

[[gnu::weak]] void rom_lib_exit(int status) {
  if (_exit != nullptr) _exit(status);
  __builtin_trap();
}
}
