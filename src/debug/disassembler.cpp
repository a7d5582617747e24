#include "debug/disassembler.h"

#include <llvm-c/Target.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

namespace vole::debug {
namespace {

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

}  // namespace

struct Disassembler::Parts {
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> core;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCDisassembler> decoder;
};

Disassembler::Disassembler(bool arm) : arm_(arm), parts_(std::make_unique<Parts>()) {
  const llvm::Triple triple(arm ? "thumbv7em-none-eabi" : "riscv32-none-elf");
  const llvm::Target& target = find_target(triple);
  registers_.reset(target.createMCRegInfo(triple));
  opcodes_.reset(target.createMCInstrInfo());
  analysis_.reset(target.createMCInstrAnalysis(opcodes_.get()));
  parts_->syntax.reset(target.createMCAsmInfo(*registers_, triple, {}));
  parts_->core.reset(target.createMCSubtargetInfo(triple, arm ? "cortex-m4" : "sifive-e34", ""));
  parts_->context =
      std::make_unique<llvm::MCContext>(triple, parts_->syntax.get(), registers_.get(), parts_->core.get());
  parts_->decoder.reset(target.createMCDisassembler(*parts_->core, *parts_->context));
}

Disassembler::~Disassembler() = default;

uint32_t Disassembler::decode(llvm::ArrayRef<uint8_t> bytes, uint32_t address, llvm::MCInst& instruction) {
  uint64_t size = 0;
  instruction.clear();
  const auto status = parts_->decoder->getInstruction(instruction, size, bytes, address, llvm::nulls());
  return status == llvm::MCDisassembler::Fail ? 0 : size;
}

std::optional<uint32_t> Disassembler::target(const llvm::MCInst& instruction, uint32_t address,
                                             uint32_t size) const {
  uint64_t found = 0;
  const bool branches = analysis_->isCall(instruction) || analysis_->isBranch(instruction);
  return branches && analysis_->evaluateBranch(instruction, address, size, found)
             ? std::optional<uint32_t>(found)
             : std::nullopt;
}

bool Disassembler::is_conditional(const llvm::MCInst& instruction) const {
  constexpr int always = 14;
  const int condition = describe(instruction).findFirstPredOperandIdx();
  return condition >= 0 && instruction.getOperand(condition).getImm() != always;
}

}  // namespace vole::debug
