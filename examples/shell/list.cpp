// The command in C++.
//
//   vole run -target=pico ./examples/shell
#include <stdio.h>

#include "drivers/shell.h"

namespace {

void list(int count, char** arguments) {
  for (int index = 0; index != count; ++index) printf("%d: [%s]\n", index + 1, arguments[index]);
}

}  // namespace

VOLE_COMMAND(list, "Print each argument on a line", list);
