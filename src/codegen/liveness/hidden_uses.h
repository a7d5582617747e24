#pragma once

namespace llvm {
class Module;
}

namespace vole::codegen::liveness {

// Makes plain to later steps the uses of Go's pointers that no instruction shows: by C, by hardware and by a
// panic. The Go code must be as it was emitted.
void mark_hidden_uses(llvm::Module& module);

}  // namespace vole::codegen::liveness
