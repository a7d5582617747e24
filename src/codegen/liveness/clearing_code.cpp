// A cleared word need not be zero, so long as it keeps nothing alive. Thumb copies the stack pointer, which
// takes two bytes for any register and leaves the flags alone. RISC-V sets a register to 1, since LLVM takes
// setting it to 0 for a copy and deletes copies that are dead.
#include "codegen/liveness/clearing_code.h"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/InlineAsm.h>

#include "codegen/liveness/annotations.h"

namespace vole::codegen::liveness {
namespace {

constexpr unsigned thumb_low_registers = 8;
constexpr unsigned thumb_ip = 12;
constexpr int64_t thumb_always = 14;
constexpr int64_t most_single_words = 12;
// Thumb stores several registers with one short instruction, which pays from this many words on.
constexpr int64_t fewest_words_together = 8;
constexpr int64_t most_words_without_loop = 21;
constexpr size_t most_stored_together = 3;

}  // namespace

InstructionSet::InstructionSet(const llvm::TargetSubtargetInfo& subtarget)
    : is_riscv(subtarget.getTargetTriple().isRISCV()),
      is_thumb1(!is_riscv && !subtarget.checkFeatures("+thumb2")),
      registers(is_riscv ? 32 : 15),
      first_argument(is_riscv ? 10 : 0),
      argument_registers(is_riscv ? 8 : 4),
      reach(is_riscv    ? 2044
            : is_thumb1 ? 1020
                        : 4092) {
  const llvm::TargetRegisterInfo& names = *subtarget.getRegisterInfo();
  for (unsigned each = 1; each < names.getNumRegs(); ++each) {
    llvm::StringRef name = names.getName(each);
    if (name == "CPSR") flags = each;
    if (!is_riscv && (name == "SP" || name == "LR")) name = name == "SP" ? "R13" : "R14";
    if (unsigned number = 0; name.consume_front(is_riscv ? "X" : "R") && !name.getAsInteger(10, number))
      registers.at(number) = each;
  }
  stack_pointer = registers[is_riscv ? 2 : 13];
  const llvm::TargetInstrInfo& instructions = *subtarget.getInstrInfo();
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode) {
    const llvm::StringRef name = instructions.getName(opcode);
    if (name == (is_riscv ? "ADDI" : "tMOVr")) move = opcode;
    if (name == (is_riscv ? "SW" : is_thumb1 ? "tSTRspi" : "t2STRi12")) store = opcode;
    if (name == (is_riscv ? "ADDI" : is_thumb1 ? "tADDframe" : "t2ADDri")) frame_address = opcode;
  }
}

ClearingCode::ClearingCode(const InstructionSet& set, llvm::MachineBasicBlock& block,
                           llvm::MachineBasicBlock::iterator place, const llvm::LivePhysRegs& live)
    : set_(set), block_(block), place_(place), live_(live) {
  if (set.is_riscv) cleared_ = set.registers[0];
}

llvm::MachineInstrBuilder ClearingCode::add(unsigned opcode) {
  const llvm::TargetInstrInfo& instructions = *block_.getParent()->getSubtarget().getInstrInfo();
  return llvm::BuildMI(block_, place_, block_.findDebugLoc(place_), instructions.get(opcode));
}

// A register that the function must preserve is free only if it saves that one anyway.
llvm::SmallVector<llvm::MCRegister> ClearingCode::free_registers(bool only_low) const {
  const llvm::MachineRegisterInfo& uses = block_.getParent()->getRegInfo();
  llvm::SmallVector<llvm::MCRegister> found;
  for (const auto& [number, each] : llvm::enumerate(set_.registers)) {
    if (only_low && !set_.is_riscv && number >= thumb_low_registers) break;
    bool is_preserved = false;
    for (const llvm::MCPhysReg* saved = uses.getCalleeSavedRegs(); *saved != 0; ++saved)
      is_preserved |= *saved == each;
    if (live_.available(uses, each) && (!is_preserved || uses.isPhysRegModified(each))) found.push_back(each);
  }
  return found;
}

void ClearingCode::move(llvm::MCRegister to, llvm::MCRegister from) {
  add(set_.move).addDef(to).addReg(from).addImm(thumb_always).addReg(0);
}

void ClearingCode::clear(llvm::MCRegister dead) {
  if (!live_.available(block_.getParent()->getRegInfo(), dead)) return;
  if (set_.is_riscv) {
    add(set_.move).addDef(dead).addReg(set_.registers[0]).addImm(1);
    return;
  }
  move(dead, set_.stack_pointer);
  if (llvm::is_contained(llvm::ArrayRef(set_.registers).take_front(thumb_low_registers), dead))
    cleared_ = dead;
}

void ClearingCode::store(llvm::MCRegister value, const FrameRange& range, int64_t offset) {
  llvm::MachineFunction& function = *block_.getParent();
  const llvm::MachineInstrBuilder made = add(set_.store).addReg(value);
  range.object ? made.addFrameIndex(*range.object) : made.addReg(set_.stack_pointer);
  made.addImm(set_.is_thumb1 ? offset / word_bytes : offset);
  if (!set_.is_riscv) made.addImm(thumb_always).addReg(0);
  // With no word on where it writes, later passes move no other access across it.
  made.addMemOperand(function.getMachineMemOperand(
      llvm::MachinePointerInfo(), llvm::MachineMemOperand::MOStore, word_bytes, llvm::Align(word_bytes)));
}

bool ClearingCode::is_long(const FrameRange& range) { return range.bytes > most_single_words * word_bytes; }

bool ClearingCode::can_fill() const {
  return free_registers(/*only_low=*/set_.is_thumb1).size() >= 2 &&
         !(set_.flags && live_.contains(set_.flags));
}

// The inputs are $0, $1 and so on, and the output follows them. The text may change the flags.
void ClearingCode::assemble(const std::string& text, llvm::ArrayRef<llvm::MCRegister> inputs,
                            llvm::MCRegister output) {
  using Operand = llvm::InlineAsm::Flag;
  using Kind = llvm::InlineAsm::Kind;
  const llvm::MachineInstrBuilder made =
      add(llvm::TargetOpcode::INLINEASM)
          .addExternalSymbol(block_.getParent()->createExternalSymbolName(text))
          .addImm(llvm::InlineAsm::Extra_HasSideEffects | llvm::InlineAsm::Extra_MayStore);
  for (const llvm::MCRegister input : inputs) made.addImm(Operand(Kind::RegUse, 1)).addReg(input);
  made.addImm(Operand(Kind::RegDef, 1)).addDef(output);
  if (set_.flags) made.addImm(Operand(Kind::RegDef, 1)).addDef(set_.flags);
}

void ClearingCode::point(llvm::MCRegister pointer, const FrameRange& range, int64_t words) {
  const int64_t offset = range.offset + words * word_bytes;
  if (!range.object) {
    assemble((set_.is_riscv ? "addi $0, sp, " : "add $0, sp, #") + std::to_string(offset), {}, pointer);
    return;
  }
  const llvm::MachineInstrBuilder made =
      add(set_.frame_address).addDef(pointer).addFrameIndex(*range.object).addImm(offset);
  if (!set_.is_riscv && !set_.is_thumb1) made.addImm(thumb_always).addReg(0).addReg(0);
}

// $0 steps through the range. The other registers hold addresses in the frame, and $1 is where a loop ends.
void ClearingCode::fill(const FrameRange& range) {
  llvm::SmallVector<llvm::MCRegister> used = free_registers(/*only_low=*/set_.is_thumb1);
  used.truncate(set_.is_riscv ? 2 : std::min(used.size(), 1 + most_stored_together));
  const auto stores = [&](int64_t words) {
    std::string text;
    for (int64_t word = 0, together = std::ssize(used) - 1; word < words; word += together) {
      const int64_t count = std::min(together, words - word);
      if (set_.is_riscv) {
        text += "sw $1, " + std::to_string(word * word_bytes) + "($0)\n";
      } else if (count == 1) {
        // The long form of stm is unpredictable with one register, yet the assembler accepts it.
        text += set_.is_thumb1 ? "stm $0!, {$1}\n" : "str $1, [$0], #4\n";
      } else {
        text += count == 2 ? "stm $0!, {$1, $2}\n" : "stm $0!, {$1, $2, $3}\n";
      }
    }
    return text;
  };
  const int64_t words = range.bytes / word_bytes;
  const int64_t round = set_.is_riscv ? 4 : 2 * (std::ssize(used) - 1);
  const int64_t looped = set_.is_riscv || words > most_words_without_loop ? words - words % round : 0;
  point(used[0], range, 0);
  looped != 0 ? point(used[1], range, looped) : move(used[1], set_.stack_pointer);
  for (const llvm::MCRegister each : llvm::drop_begin(used, 2)) move(each, set_.stack_pointer);
  const char* again = set_.is_riscv ? "addi $0, $0, 16\nbne $0, $1, 1b\n" : "cmp $0, $1\nbne 1b\n";
  assemble((looped != 0 ? "1: " + stores(round) + again : "") + stores(words - looped), used, used[0]);
  if (!set_.is_riscv) cleared_ = used[1];
}

void ClearingCode::clear(llvm::ArrayRef<FrameRange> ranges) {
  llvm::SmallVector<FrameRange> rest;
  for (const FrameRange& range : ranges) {
    const bool pays = is_long(range) || (!set_.is_riscv && range.bytes >= fewest_words_together * word_bytes);
    if (pays && can_fill()) {
      fill(range);
    } else if (!is_long(range)) {
      rest.push_back(range);
    }
  }
  if (rest.empty()) return;
  llvm::MCRegister value = cleared_;
  llvm::MCRegister lender;  // Keeps the value of r0 meanwhile.
  if (!value) {
    const llvm::SmallVector<llvm::MCRegister> free = free_registers(/*only_low=*/false);
    if (free.empty()) return;
    value = free.front();
    if (set_.is_thumb1 && free_registers(/*only_low=*/true).empty()) {
      lender = llvm::is_contained(free, set_.registers[thumb_ip]) ? set_.registers[thumb_ip] : free.back();
      value = set_.registers[0];
      move(lender, value);
    }
    move(value, set_.stack_pointer);
  }
  for (const FrameRange& range : rest) {
    for (int64_t done = 0; done + word_bytes <= range.bytes; done += word_bytes)
      store(value, range, range.offset + done);
  }
  if (lender) move(value, lender);
}

}  // namespace vole::codegen::liveness
