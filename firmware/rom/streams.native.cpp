// In the ROM, if its code prints or asserts: picolibc's output streams.
#include <stdio.h>

extern "C" void vole_console_write(const char* bytes, size_t count);

namespace {

int put(char byte, FILE* /*stream*/) {
  vole_console_write(&byte, 1);
  return static_cast<unsigned char>(byte);
}

}  // namespace

FILE rom_lib_console = {.flags = _FDEV_SETUP_WRITE, .put = put};
FILE* const stdout = &rom_lib_console;
FILE* const stderr = &rom_lib_console;
