#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/program.h"
#include "passes/static_memory.h"

namespace vole::passes {

// Runs Vole IR at build time. Throws Uncertain at hardware, foreign code, a panic, or too much work.
class Interpreter {
 public:
  Interpreter(ir::Program& program, StaticMemory& memory) : program_(program), memory_(memory) {}

  void run(const ir::Function& initializer);

 private:
  struct FunctionFacts {
    std::vector<bool> is_plain;  // By id, the variables that nothing can point to once the function returns.
    uint32_t entered_in_run = 0;
  };

  Datum call(const ir::Function& function, std::vector<Datum> arguments);
  const FunctionFacts& enter(const ir::Function& function);
  void spend(uint64_t steps);
  const Bytes& readable(const Datum& pointer);
  void store(const Datum& pointer, const Datum& value, const ir::Type* type);
  void move_or_clear(const ir::Instruction& instruction, const std::vector<Datum>& operands);
  Datum execute(const ir::Instruction& instruction, std::vector<Datum>& operands);
  Datum call_foreign(const ir::Function& function);
  Datum allocate_bytes(const ir::Instruction& instruction, const std::vector<Datum>& operands);
  Datum atomic(const ir::Instruction& instruction, const std::vector<Datum>& operands);
  Datum ask_about_type(const ir::Instruction& instruction, const Datum& descriptor);

  ir::Program& program_;
  StaticMemory& memory_;
  Object* goroutine_locals_ = nullptr;
  std::unordered_map<const ir::Function*, FunctionFacts> facts_;
  std::unordered_set<const ir::Type*> cast_types_;
  uint32_t runs_ = 0;
  uint64_t steps_left_ = 0;
  uint32_t depth_ = 0;
};

// The operations from `convert` to `below_equal`, in static_arithmetic.cpp.
Datum calculate(ir::Op op, const ir::Type* operand_type, const ir::Type* result_type, const Datum& a,
                const Datum& b);

}  // namespace vole::passes
