// The standard streams, which are the console. Nothing is buffered, so output keeps its order with Go's.
#include <stdio.h>
#include <unistd.h>

#include "libc/system_call.h"

namespace {

template <int file>
int put(char byte, FILE* /*stream*/) {
  // Not through write, whose errno would bring in thread-local storage.
  const long written = vole::system_call(SYS_write, file, reinterpret_cast<long>(&byte), 1);
  return written == 1 ? static_cast<unsigned char>(byte) : _FDEV_ERR;
}

int get(FILE* /*stream*/) {
  unsigned char byte = 0;
  const ssize_t count = read(STDIN_FILENO, &byte, 1);
  if (count == 1) return byte;
  return count == 0 ? _FDEV_EOF : _FDEV_ERR;
}

FILE input = {.flags = _FDEV_SETUP_READ, .get = get};
FILE output = {.flags = _FDEV_SETUP_WRITE, .put = put<STDOUT_FILENO>};
FILE errors = {.flags = _FDEV_SETUP_WRITE, .put = put<STDERR_FILENO>};

}  // namespace

FILE* const stdin = &input;
FILE* const stdout = &output;
FILE* const stderr = &errors;
