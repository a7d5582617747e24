#include "build/build.h"
#include "cli/build_flags.h"
#include "cli/commands.h"

namespace vole::cli {

int check_command(Flags& flags, const Arguments& arguments) {
  BuildFlags build_flags(flags);
  build::check_program(build_flags.options(flags.parse(arguments)));
  return 0;
}

}  // namespace vole::cli
