#include "build/cache.h"
#include "cli/commands.h"

namespace vole::cli {

int clean_command(Flags& flags, const Arguments& arguments) {
  flags.parse_without_operands(arguments);
  build::empty_cache();
  return 0;
}

}  // namespace vole::cli
