#pragma once

#include "support/source.h"

namespace llvm {
class Module;
}
namespace vole::ir {
class Program;
}

namespace vole::codegen {

struct GoOptions {
  bool debug_info = true;
  bool panic_traps = false;
};

// Translates the live part of the program to LLVM IR.
void emit_go(ir::Program& program, const Sources& sources, const GoOptions& options, llvm::Module& module);

}  // namespace vole::codegen
