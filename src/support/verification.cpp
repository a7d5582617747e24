#include "support/verification.h"

#include <llvm/Support/Process.h>

namespace vole {

bool verifies_each_step() { return llvm::sys::Process::GetEnv("VOLE_VERIFY") == "1"; }

}  // namespace vole
