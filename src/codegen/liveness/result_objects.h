// Results that do not fit the registers come back through an object that LLVM adds to the caller's frame, one
// for each call. It loads them before it makes another call, so at each call every such object is dead.
#pragma once

#include "codegen/liveness/clearing_code.h"

namespace vole::codegen::liveness {

// The words of those objects that may hold pointers.
llvm::SmallVector<FrameRange> pointers_in_results(const llvm::MachineFunction& function);

// The object of the frame that an access is known to be to.
std::optional<int> object_of(const llvm::MachineMemOperand& access);

}  // namespace vole::codegen::liveness
