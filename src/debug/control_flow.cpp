#include "debug/control_flow.h"

#include <llvm/ADT/StringExtras.h>

#include "debug/disassembler.h"

namespace vole::debug {
namespace {

using Instruction = ControlFlow::Instruction;
using Kind = ControlFlow::Kind;

bool pops_program_counter(const llvm::MCInst& decoded, const Disassembler& disassembler) {
  return disassembler.describe(decoded).isVariadic() &&
         llvm::any_of(decoded, [&](const llvm::MCOperand& operand) {
           return operand.isReg() && operand.getReg() == disassembler.registers().getProgramCounter();
         });
}

Kind kind_of(const llvm::MCInst& decoded, const Disassembler& disassembler) {
  const llvm::MCInstrAnalysis& analysis = disassembler.analysis();
  if (analysis.isCall(decoded)) return Kind::call;
  if (analysis.isConditionalBranch(decoded)) return Kind::branch;
  if (!analysis.mayAffectControlFlow(decoded, disassembler.registers()) &&
      !pops_program_counter(decoded, disassembler))
    return Kind::plain;
  return disassembler.is_conditional(decoded) ? Kind::branch : Kind::jump;
}

Instruction next_instruction(Disassembler& disassembler, llvm::StringRef bytes, uint32_t address) {
  llvm::MCInst decoded;
  const uint32_t size = disassembler.decode(llvm::arrayRefFromStringRef(bytes), address, decoded);
  if (size == 0) return {.address = address, .size = 2, .kind = Kind::jump};
  const Instruction instruction{address, size, kind_of(decoded, disassembler),
                                disassembler.target(decoded, address, size)};
  disassembler.analysis().updateState(decoded, address);
  return instruction;
}

}  // namespace

std::vector<Instruction> ControlFlow::decode(const image::Symbol& function) const {
  Disassembler disassembler(map_.is_arm());
  std::vector<Instruction> instructions;
  for (const auto& [start, bytes] : map_.code_of(function)) {
    for (uint32_t offset = 0; offset < bytes.size(); offset += instructions.back().size)
      instructions.push_back(next_instruction(disassembler, bytes.substr(offset), start + offset));
  }
  return instructions;
}

const std::vector<Instruction>& ControlFlow::function_around(uint32_t address) {
  const image::Symbol* function = map_.function_at(address);
  const auto [entry, is_new] = functions_.try_emplace(function);
  if (is_new && function != nullptr) entry->second = decode(*function);
  return entry->second;
}

std::optional<Instruction> ControlFlow::call_before(uint32_t return_address) {
  if (return_address % 2 != (map_.is_arm() ? 1 : 0)) return std::nullopt;
  const uint32_t end = return_address & ~1U;
  for (const Instruction& instruction : function_around(end - 1))
    if (instruction.kind == Kind::call && instruction.address + instruction.size == end) return instruction;
  return std::nullopt;
}

bool ControlFlow::makes_calls(uint32_t address) {
  return llvm::any_of(function_around(address),
                      [](const Instruction& instruction) { return instruction.kind == Kind::call; });
}

std::vector<uint32_t> ControlFlow::predecessors(uint32_t address) {
  std::vector<uint32_t> found;
  const Instruction* previous = nullptr;
  for (const Instruction& instruction : function_around(address)) {
    if (instruction.target == address) found.push_back(instruction.address);
    if (instruction.address + instruction.size == address) previous = &instruction;
  }
  // Calls that never return stand in a row at a function's end, each with its own branches.
  if (previous != nullptr && previous->kind != Kind::jump && (previous->kind != Kind::call || found.empty()))
    found.push_back(previous->address);
  return found;
}

}  // namespace vole::debug
