// A function after register allocation, as the reads and writes of its registers and of its frame's words.
#pragma once

#include "codegen/liveness/clearing_code.h"
#include "codegen/liveness/clearing_plan.h"

namespace vole::codegen::liveness {

// The first locations are the general registers, by number. The others are spill slots and the words in which
// arguments and results are passed. Allocas are not among them, since their addresses may be anywhere.
class MachineFlow {
 public:
  MachineFlow(llvm::MachineFunction& function, const InstructionSet& set);

  const FrameRange& range_of(unsigned location) const { return ranges_[location - flow.registers]; }

  Flow flow;
  std::vector<llvm::MachineBasicBlock*> blocks;
  std::vector<std::vector<llvm::MachineInstr*>> instructions;  // One for each step of each block.
  int64_t outgoing_bytes = 0;                                  // At the bottom of the frame.

 private:
  unsigned add_location(const FrameRange& range);
  void add_slots();
  void add_results();
  void add_outgoing_words();
  void note_parameters();
  void append_registers(Locations& to, llvm::Register physical) const;
  void append_outgoing(Locations& to, int64_t offset, int64_t bytes) const;
  void note_call(const llvm::MachineInstr& call, Step& step) const;
  void note_memory(const llvm::MachineInstr& instruction, Step& step) const;
  void note_results(const llvm::MachineInstr& instruction, Step& step);
  Step step_of(const llvm::MachineInstr& instruction) const;

  llvm::MachineFunction& function_;
  const InstructionSet& set_;
  const llvm::TargetInstrInfo& target_;
  std::vector<FrameRange> ranges_;
  llvm::DenseMap<int, unsigned> slots_;     // The location of each object of the frame that is one.
  llvm::DenseMap<int, Locations> results_;  // The pointers in each object that receives a call's results.
  Locations next_results_;                  // Those whose address has been taken since the last call.
  Locations incoming_;
  unsigned first_outgoing_ = 0;
};

// The mark behind the function's check of the stack, or null.
llvm::MachineInstr* frame_fits_mark(llvm::MachineFunction& function);

// Whether the collector may read the function's frame while this instruction is under way.
bool may_collect(const llvm::MachineInstr& instruction);

}  // namespace vole::codegen::liveness
