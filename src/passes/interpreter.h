#pragma once

#include <vector>

#include "ir/program.h"
#include "passes/static_memory.h"

namespace vole::passes {

// Runs Vole IR at build time. Throws Uncertain at hardware, foreign code, a panic, or too much work.
class Interpreter {
 public:
  Interpreter(ir::Program& program, StaticMemory& memory) : program_(program), memory_(memory) {}

  Datum call(const ir::Function& function, std::vector<Datum> arguments);

 private:
  Datum execute(const ir::Instruction& instruction, std::vector<Datum>& operands);
  Datum call_foreign(const ir::Function& function);
  Datum allocate_bytes(const ir::Instruction& instruction, const std::vector<Datum>& operands);
  Datum atomic(const ir::Instruction& instruction, const std::vector<Datum>& operands);
  Datum ask_about_type(const ir::Instruction& instruction, const Datum& descriptor);

  ir::Program& program_;
  StaticMemory& memory_;
  Object* goroutine_locals_ = nullptr;
  uint64_t steps_ = 0;
  uint32_t depth_ = 0;
};

// The operations from `convert` to `below_equal`, in static_arithmetic.cpp.
Datum calculate(ir::Op op, const ir::Type* operand_type, const ir::Type* result_type, const Datum& a,
                const Datum& b);

}  // namespace vole::passes
