#include "debug/control_flow.h"

#include <llvm-c/Target.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

namespace vole::debug {
namespace {

using Instruction = ControlFlow::Instruction;
using Kind = ControlFlow::Kind;

const llvm::Target& find_target(const llvm::Triple& triple) {
  LLVMInitializeARMTargetInfo();
  LLVMInitializeARMTargetMC();
  LLVMInitializeARMDisassembler();
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVDisassembler();
  std::string failure;
  return *llvm::TargetRegistry::lookupTarget(triple, failure);
}

// For the most able core of each architecture. It keeps state from one instruction to the next.
class Decoder {
 public:
  explicit Decoder(bool arm)
      : triple_(arm ? "thumbv7em-none-eabi" : "riscv32-none-elf"),
        target_(find_target(triple_)),
        registers_(target_.createMCRegInfo(triple_)),
        syntax_(target_.createMCAsmInfo(*registers_, triple_, {})),
        core_(target_.createMCSubtargetInfo(triple_, arm ? "cortex-m4" : "sifive-e34", "")),
        opcodes_(target_.createMCInstrInfo()),
        context_(triple_, syntax_.get(), registers_.get(), core_.get()),
        disassembler_(target_.createMCDisassembler(*core_, context_)),
        analysis_(target_.createMCInstrAnalysis(opcodes_.get())) {}

  Instruction next(llvm::ArrayRef<uint8_t> bytes, uint32_t address) {
    llvm::MCInst decoded;
    uint64_t size = 0;
    if (disassembler_->getInstruction(decoded, size, bytes, address, llvm::nulls()) ==
        llvm::MCDisassembler::Fail)
      return {.address = address, .size = 2, .kind = Kind::jump};
    Instruction instruction{
        .address = address, .size = static_cast<uint32_t>(size), .kind = kind_of(decoded)};
    if (uint64_t target = 0;
        instruction.kind != Kind::plain && analysis_->evaluateBranch(decoded, address, size, target))
      instruction.target = target;
    analysis_->updateState(decoded, address);
    return instruction;
  }

 private:
  Kind kind_of(const llvm::MCInst& decoded) const {
    if (analysis_->isCall(decoded)) return Kind::call;
    if (analysis_->isConditionalBranch(decoded)) return Kind::branch;
    if (!analysis_->mayAffectControlFlow(decoded, *registers_) && !pops_program_counter(decoded))
      return Kind::plain;
    // In an IT block, any instruction may be skipped.
    constexpr int always = 14;
    const int condition = opcodes_->get(decoded.getOpcode()).findFirstPredOperandIdx();
    return condition >= 0 && decoded.getOperand(condition).getImm() != always ? Kind::branch : Kind::jump;
  }

  bool pops_program_counter(const llvm::MCInst& decoded) const {
    return opcodes_->get(decoded.getOpcode()).isVariadic() &&
           llvm::any_of(decoded, [&](const llvm::MCOperand& operand) {
             return operand.isReg() && operand.getReg() == registers_->getProgramCounter();
           });
  }

  llvm::Triple triple_;
  const llvm::Target& target_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> syntax_;
  std::unique_ptr<llvm::MCSubtargetInfo> core_;
  std::unique_ptr<llvm::MCInstrInfo> opcodes_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
};

}  // namespace

std::vector<Instruction> ControlFlow::decode(const image::Symbol& function) const {
  Decoder decoder(map_.is_arm());
  std::vector<Instruction> instructions;
  for (const auto& [start, bytes] : map_.code_of(function)) {
    for (uint32_t offset = 0; offset < bytes.size(); offset += instructions.back().size)
      instructions.push_back(decoder.next(llvm::arrayRefFromStringRef(bytes.substr(offset)), start + offset));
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
