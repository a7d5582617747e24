// The standard streams, which are the console.
#include <stdio.h>

#include "platform.h"

namespace {

int put(char byte, FILE* /*stream*/) {
  vole_console_write(&byte, 1);
  return static_cast<unsigned char>(byte);
}

int get(FILE* /*stream*/) {
  int byte = vole_console_read();
  while (byte < 0) byte = vole_console_read();
  return byte;
}

FILE input = {.flags = _FDEV_SETUP_READ, .get = get};
FILE output = {.flags = _FDEV_SETUP_WRITE, .put = put};

}  // namespace

FILE* const stdin = &input;
FILE* const stdout = &output;
FILE* const stderr = &output;

extern "C" void _exit(int status) { vole_exit(status); }
