#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>

#include "codegen/machine_code.h"
#include "debug/disassembler.h"

namespace vole::codegen {

// Whether each stretch of a section is data, by the address at which it starts.
using DataMarks = std::map<uint32_t, bool>;

// Fills in the routine's frame and calls from its bytes. Returns whether it can run past its end.
bool read_frame(Routine& routine, llvm::ArrayRef<uint8_t> bytes, const DataMarks& data,
                debug::Disassembler& disassembler);

}  // namespace vole::codegen
