// The few machine instructions that clear registers and words of a frame, for Thumb and for RISC-V.
#pragma once

#include <llvm/CodeGen/LivePhysRegs.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>

#include <optional>

namespace vole::codegen::liveness {

// Memory in a frame: in one of its objects or, without one, above the stack pointer.
struct FrameRange {
  std::optional<int> object;
  int64_t offset = 0;
  int64_t bytes = 0;
};

// LLVM installs no headers for its targets, so registers and opcodes are found by their names.
struct InstructionSet {
  explicit InstructionSet(const llvm::TargetSubtargetInfo& subtarget);

  bool is_riscv;
  bool is_thumb1;
  std::vector<llvm::MCRegister> registers;  // The general ones, by number.
  llvm::MCRegister stack_pointer;
  llvm::MCRegister flags;  // None on RISC-V.
  unsigned first_argument;
  unsigned argument_registers;
  int64_t reach;  // A store gets so many bytes above the stack pointer without the help of a register.
  unsigned move = 0;
  unsigned store = 0;
  unsigned frame_address = 0;
};

// Inserts code at one place. It takes the registers that it needs from those that are free there.
class ClearingCode {
 public:
  // `live` holds the registers that are live at the place.
  ClearingCode(const InstructionSet& set, llvm::MachineBasicBlock& block,
               llvm::MachineBasicBlock::iterator place, const llvm::LivePhysRegs& live);

  void clear(llvm::MCRegister dead);
  void clear(llvm::ArrayRef<FrameRange> ranges);
  // Whether enough is free for a long range, which clear otherwise leaves as it is.
  bool can_fill() const;
  static bool is_long(const FrameRange& range);

 private:
  llvm::MachineInstrBuilder add(unsigned opcode);
  llvm::SmallVector<llvm::MCRegister> free_registers(bool only_low) const;
  void move(llvm::MCRegister to, llvm::MCRegister from);
  void store(llvm::MCRegister value, const FrameRange& range, int64_t offset);
  void assemble(const std::string& text, llvm::ArrayRef<llvm::MCRegister> inputs, llvm::MCRegister output);
  void point(llvm::MCRegister pointer, const FrameRange& range, int64_t words);
  void fill(const FrameRange& range);

  const InstructionSet& set_;
  llvm::MachineBasicBlock& block_;
  llvm::MachineBasicBlock::iterator place_;
  const llvm::LivePhysRegs& live_;
  llvm::MCRegister cleared_;  // One that a short store can take its value from.
};

}  // namespace vole::codegen::liveness
