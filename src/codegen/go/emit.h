#pragma once

#include <cstdint>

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
  uint64_t largest_temporary = 0;  // A larger one goes on the heap.
};

// Translates the live part of the program to LLVM IR.
void emit_go(ir::Program& program, const Sources& sources, const GoOptions& options, llvm::Module& module);

}  // namespace vole::codegen
