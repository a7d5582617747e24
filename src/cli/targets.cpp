#include <llvm/Support/raw_ostream.h>

#include "cli/commands.h"
#include "target/target.h"

namespace vole::cli {

int targets_command(Flags& flags, const Arguments& arguments) {
  flags.parse_without_operands(arguments);
  for (const std::string& name : target::target_names()) llvm::outs() << name << "\n";
  return 0;
}

}  // namespace vole::cli
