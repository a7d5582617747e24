#pragma once

#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>

#include <memory>
#include <optional>

namespace vole::debug {

// For the most able core of each architecture. It keeps state from one instruction to the next.
class Disassembler {
 public:
  explicit Disassembler(bool arm);
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler();

  // Returns the instruction's size, or 0 if the bytes are none.
  uint32_t decode(llvm::ArrayRef<uint8_t> bytes, uint32_t address, llvm::MCInst& instruction);
  // Where a call or a branch goes, if the instruction says.
  std::optional<uint32_t> target(const llvm::MCInst& instruction, uint32_t address, uint32_t size) const;
  // In an IT block, any instruction may be skipped.
  bool is_conditional(const llvm::MCInst& instruction) const;

  bool is_arm() const { return arm_; }
  llvm::StringRef name(const llvm::MCInst& instruction) const {
    return opcodes_->getName(instruction.getOpcode());
  }
  const llvm::MCInstrDesc& describe(const llvm::MCInst& instruction) const {
    return opcodes_->get(instruction.getOpcode());
  }
  const llvm::MCRegisterInfo& registers() const { return *registers_; }
  llvm::MCInstrAnalysis& analysis() const { return *analysis_; }

 private:
  struct Parts;
  bool arm_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCInstrInfo> opcodes_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace vole::debug
