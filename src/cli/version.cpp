#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>

#include "cli/commands.h"

namespace vole::cli {

int version_command(Flags& flags, const Arguments& arguments) {
  flags.parse_without_operands(arguments);
  llvm::outs() << "vole version " VOLE_VERSION " (Go 1.26, LLVM " LLVM_VERSION_STRING ")\n";
  return 0;
}

}  // namespace vole::cli
