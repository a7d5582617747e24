// C may hand out the address of a local, so its locals must not move. But goroutines share a stack: while a
// Go callback waits, the C frames that called it are set aside with its own. The locals at risk go on the
// heap.
#pragma once

#include <llvm/IR/Module.h>

namespace vole::codegen {

// Notes that every function in the module that is not Go's is the program's own C or C++.
void mark_c_functions(llvm::Module& module);

// Once the firmware has joined the module. Changes only the C functions that can be under a waiting callback,
// and in them only the locals whose address may be kept.
void move_c_locals_to_heap(llvm::Module& module);

}  // namespace vole::codegen
