// Reads a routine from top to bottom, and follows the registers that hold a constant or an address in the
// frame. The stack pointer is one of those. If any instruction sets it to something that is not known, the
// frame has no fixed size, so an instruction that is missing here can cost a bound but not make one wrong.
#include "codegen/frame_reader.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Endian.h>

namespace vole::codegen {
namespace {

struct Value {
  enum class Kind : uint8_t { unknown, constant, in_frame, popped };
  Kind kind = Kind::unknown;
  int32_t number = 0;  // In the frame, it counts from the stack pointer at the routine's entry.

  static Value constant(int64_t number) { return {Kind::constant, static_cast<int32_t>(number)}; }
  bool is_constant() const { return kind == Kind::constant; }
  Value negated() const { return is_constant() ? constant(-int64_t{number}) : Value{}; }
  Value plus(Value other) const {
    if (!other.is_constant())
      return is_constant() && other.kind == Kind::in_frame ? other.plus(*this) : Value{};
    return is_constant() || kind == Kind::in_frame
               ? Value{kind, constant(int64_t{number} + other.number).number}
               : Value{};
  }
};

// What an instruction does. Its first register is the result, and the last ones are the operands.
enum class Effect : uint8_t {
  other,
  nothing,
  copy,
  add_number,
  add_words,
  subtract_number,
  subtract_words,
  add,
  subtract,
  negate,
  shift_left,
  round_down,
  number,
  upper_number,
  upper_address,
  literal,
  push,
  pop,
  push_doubles,
  pop_doubles,
  indexed,
  call,
  link_jump,
  call_register,
  jump_register,
  link_jump_register,
  switch_jump,
  stop,
  system_call
};

Effect effect_of(llvm::StringRef opcode) {
  if (opcode.ends_with("_PRE") || opcode.ends_with("_POST")) return Effect::indexed;
  return llvm::StringSwitch<Effect>(opcode)
      .Cases({"tHINT", "t2HINT", "C_NOP", "C_UNIMP"}, Effect::nothing)
      .Cases({"tMOVr", "tMOVSr", "t2MOVr", "C_MV"}, Effect::copy)
      .Cases({"tADDi3", "tADDi8", "t2ADDri", "t2ADDri12", "t2ADDspImm", "t2ADDspImm12", "ADDI", "C_ADDI",
              "C_ADDI16SP", "C_ADDI4SPN"},
             Effect::add_number)
      .Cases({"tADDspi", "tADDrSPi"}, Effect::add_words)
      .Cases({"tSUBi3", "tSUBi8", "t2SUBri", "t2SUBri12", "t2SUBspImm", "t2SUBspImm12"},
             Effect::subtract_number)
      .Case("tSUBspi", Effect::subtract_words)
      .Cases({"tADDspr", "tADDrSP", "tADDhirr", "tADDrr", "t2ADDrr", "ADD", "C_ADD"}, Effect::add)
      .Cases({"tSUBrr", "t2SUBrr", "SUB", "C_SUB"}, Effect::subtract)
      .Case("tRSB", Effect::negate)
      .Cases({"tLSLri", "SLLI", "C_SLLI"}, Effect::shift_left)
      .Case("ANDI", Effect::round_down)
      .Cases({"tMOVi8", "t2MOVi", "t2MOVi16", "C_LI"}, Effect::number)
      .Cases({"LUI", "C_LUI"}, Effect::upper_number)
      .Case("AUIPC", Effect::upper_address)
      .Cases({"tLDRpci", "t2LDRpci"}, Effect::literal)
      .Cases({"tPUSH", "t2STMDB_UPD", "VSTMSDB_UPD"}, Effect::push)
      .Cases({"tPOP", "t2LDMIA_UPD", "VLDMSIA_UPD"}, Effect::pop)
      .Case("VSTMDDB_UPD", Effect::push_doubles)
      .Case("VLDMDIA_UPD", Effect::pop_doubles)
      .Cases({"tBL", "C_JAL"}, Effect::call)
      .Case("JAL", Effect::link_jump)
      .Cases({"tBLXr", "C_JALR"}, Effect::call_register)
      .Cases({"tBX", "C_JR"}, Effect::jump_register)
      .Case("JALR", Effect::link_jump_register)
      .Cases({"t2TBB", "t2TBH"}, Effect::switch_jump)
      .Cases({"MRET", "tUDF", "tTRAP", "UNIMP"}, Effect::stop)
      .Case("ECALL", Effect::system_call)
      .Default(Effect::other);
}

class Reader {
 public:
  Reader(Routine& routine, llvm::ArrayRef<uint8_t> bytes, debug::Disassembler& disassembler)
      : routine_(routine), bytes_(bytes), disassembler_(disassembler) {}

  bool read(const DataMarks& data) {
    constexpr uint16_t arm_padding = 0xD4D4;
    for (address_ = routine_.address; address_ + 2 <= routine_.end;) {
      const llvm::ArrayRef<uint8_t> rest = bytes_.drop_front(address_ - routine_.address);
      if (auto next = data.upper_bound(address_); next != data.begin() && std::prev(next)->second) {
        address_ = next == data.end() ? routine_.end : next->first;
      } else if (disassembler_.is_arm() && llvm::support::endian::read16le(rest.data()) == arm_padding) {
        address_ += 2;
      } else if (const uint32_t size = disassembler_.decode(rest, address_, instruction_)) {
        history_.push_back({address_, stack_, exits_});
        step(size);
        address_ += size;
      } else {
        routine_.frame_varies = true;
        address_ += 2;
      }
    }
    return runs_on_;
  }

 private:
  struct Moment {
    uint32_t address;
    int32_t stack;
    unsigned exits;
  };

  bool is(unsigned reg, llvm::StringRef arm, llvm::StringRef riscv) const {
    return disassembler_.registers().getName(reg) == (disassembler_.is_arm() ? arm : riscv);
  }
  bool is_stack_pointer(unsigned reg) const { return is(reg, "SP", "X2"); }
  bool is_program_counter(unsigned reg) const { return is(reg, "PC", ""); }

  Value get(unsigned reg) const {
    if (is_stack_pointer(reg)) return {Value::Kind::in_frame, stack_};
    return is(reg, "", "X0") ? Value::constant(0) : values_.lookup(reg);
  }

  void set(unsigned reg, Value value) {
    if (is_program_counter(reg)) {
      // Compilers do arithmetic on it only for a switch.
      const bool is_switch = effect_ == Effect::copy || effect_ == Effect::add || opcode_ == "t2LDRs";
      routine_.calls_through_pointer |= !is_switch && value.kind != Value::Kind::popped;
      if (is_switch) note_branch();
      leave();
    } else if (!is_stack_pointer(reg)) {
      values_[reg] = value;
    } else if (value.kind != Value::Kind::in_frame) {
      routine_.frame_varies = true;
    } else if (value.number < stack_ || !disassembler_.is_conditional(instruction_)) {
      stack_ = value.number;
      routine_.frame = std::max<int64_t>(routine_.frame, -int64_t{stack_});
    }
  }

  void note_branch() { deepest_branch_ = std::min(deepest_branch_, stack_); }

  // Only a branch leads to the code behind a jump or a return.
  void leave() {
    if (disassembler_.is_conditional(instruction_)) return;
    runs_on_ = false;
    stack_ = deepest_branch_;
    ++exits_;
  }

  void go_to(uint32_t target, bool is_call) {
    const bool is_inside = target >= routine_.address && target < routine_.end;
    if (!is_inside || (is_call && target == routine_.address)) {
      routine_.calls.push_back(target);
      if (is_call) runs_on_ = false;  // A routine that ends in a call knows that it does not return.
      return;
    }
    note_branch();
    // A loop that leaves more on the stack each time round.
    const auto top = llvm::partition_point(history_, [&](Moment moment) { return moment.address < target; });
    if (top != history_.end() && top->stack > stack_ && top->exits == exits_) routine_.frame_varies = true;
  }

  void go_through(unsigned reg, int64_t offset, bool is_call) {
    const Value target = get(reg);
    const bool is_far_jump = previous_ == Effect::literal && !is_call;
    if (target.is_constant() && (previous_ == Effect::upper_address || is_far_jump)) {
      go_to((target.number + offset) & ~1, is_call);
    } else if (is_call) {
      routine_.calls_through_pointer = true;
    } else if (!is(reg, "LR", "X1") && !is(reg, "", "X5") && target.kind != Value::Kind::popped) {
      note_branch();
      // This is a switch or a call at the very end, which comes when no frame is left. If the routine has a
      // jump table, one such jump must be the switch.
      jumps_without_frame_ |= stack_ == 0;
      routine_.calls_through_pointer |=
          !routine_.has_jump_table || (++register_jumps_ > 1 && jumps_without_frame_);
    }
    if (!is_call) leave();
  }

  Value literal(int64_t offset) const {
    const int64_t at = (address_ & ~3U) + 4 + offset - routine_.address;
    if (at < 0 || at + 4 > static_cast<int64_t>(bytes_.size())) return {};
    return Value::constant(llvm::support::endian::read32le(&bytes_[at]));
  }

  void move_several(llvm::ArrayRef<unsigned> list, int bytes_each) {
    if (opcode_.ends_with("_UPD")) {
      if (!is_stack_pointer(list[0])) return forget(list);
      list = list.drop_front(2);
    }
    const int32_t moved = stack_ + bytes_each * static_cast<int32_t>(list.size());
    if (bytes_each < 0 || !disassembler_.is_conditional(instruction_)) stack_ = moved;
    routine_.frame = std::max<int64_t>(routine_.frame, -int64_t{stack_});
    for (unsigned reg : bytes_each > 0 ? list : list.take_front(0)) set(reg, {Value::Kind::popped});
  }

  void forget(llvm::ArrayRef<unsigned> registers) {
    for (unsigned reg : registers) set(reg, {});
  }

  llvm::SmallVector<unsigned, 2> results() const {
    llvm::SmallVector<unsigned, 2> found;
    const llvm::MCInstrDesc& description = disassembler_.describe(instruction_);
    for (auto [index, operand] : llvm::enumerate(instruction_)) {
      const bool is_listed = description.variadicOpsAreDefs() && index + 1 >= description.getNumOperands();
      if ((index < description.getNumDefs() || is_listed) && operand.isReg() && operand.getReg())
        found.push_back(operand.getReg());
    }
    return found;
  }

  void step(uint32_t size) {
    opcode_ = disassembler_.name(instruction_);
    previous_ = std::exchange(effect_, effect_of(opcode_));
    if (effect_ == Effect::nothing) return;
    llvm::SmallVector<unsigned, 16> regs;
    std::optional<int64_t> first_number;
    for (const llvm::MCOperand& operand : instruction_) {
      if (operand.isReg() && operand.getReg() && !is(operand.getReg(), "CPSR", ""))
        regs.push_back(operand.getReg());
      if (operand.isImm() && !first_number) first_number = operand.getImm();
    }
    if (effect_ == Effect::copy && regs.front() == regs.back()) return;  // Padding, on ARMv6-M.
    const int64_t number = first_number.value_or(0);
    const auto add = [&](int64_t amount) { set(regs[0], get(regs.back()).plus(Value::constant(amount))); };
    const auto left = [&] { return get(regs[regs.size() - 2]); };
    const std::optional<uint32_t> target = disassembler_.target(instruction_, address_, size);
    runs_on_ = true;
    switch (effect_) {
      case Effect::copy:
        // A return address stays one.
        return set(regs[0], is(regs.back(), "LR", "X1") ? Value{Value::Kind::popped} : get(regs.back()));
      case Effect::add_number: return add(number);
      case Effect::add_words: return add(4 * number);
      case Effect::subtract_number: return add(-number);
      case Effect::subtract_words: return add(-4 * number);
      case Effect::add: return set(regs[0], left().plus(get(regs.back())));
      case Effect::subtract: return set(regs[0], left().plus(get(regs.back()).negated()));
      case Effect::negate: return set(regs[0], get(regs.back()).negated());
      case Effect::shift_left: {
        const Value value = get(regs.back());
        return set(regs[0], value.is_constant() ? Value::constant(int64_t{value.number} << number) : Value{});
      }
      case Effect::round_down:
        return is_stack_pointer(regs[0]) && number < 0 ? add(number) : set(regs[0], {});
      case Effect::number: return set(regs[0], Value::constant(number));
      case Effect::upper_number: return set(regs[0], Value::constant(number << 12));
      case Effect::upper_address: return set(regs[0], Value::constant(address_ + (number << 12)));
      case Effect::literal: return set(regs[0], literal(number));
      case Effect::push: return move_several(regs, -4);
      case Effect::pop: return move_several(regs, 4);
      case Effect::push_doubles: return move_several(regs, -8);
      case Effect::pop_doubles: return move_several(regs, 8);
      case Effect::indexed: {
        const unsigned base = regs.back();
        if (!is_stack_pointer(base)) return forget(results());
        set(base, get(base).plus(Value::constant(number)));
        for (unsigned reg : results()) {
          if (reg != base) set(reg, {Value::Kind::popped});
        }
        return;
      }
      case Effect::call: return go_to(target.value_or(0), true);
      case Effect::link_jump:
        go_to(target.value_or(0), !is(regs[0], "", "X0"));
        if (is(regs[0], "", "X0")) leave();
        return;
      case Effect::call_register: return go_through(regs[0], 0, true);
      case Effect::jump_register: return go_through(regs[0], 0, false);
      case Effect::link_jump_register: return go_through(regs[1], number, !is(regs[0], "", "X0"));
      case Effect::switch_jump: note_branch(); return leave();
      case Effect::stop: return leave();
      case Effect::system_call: routine_.makes_system_call = true; return;
      case Effect::nothing:
      case Effect::other: break;
    }
    if (target) go_to(*target, false);
    if (target && !disassembler_.analysis().isConditionalBranch(instruction_)) leave();
    forget(results());
  }

  Routine& routine_;
  llvm::ArrayRef<uint8_t> bytes_;
  debug::Disassembler& disassembler_;

  uint32_t address_ = 0;
  llvm::MCInst instruction_;
  llvm::StringRef opcode_;
  Effect effect_ = Effect::other;
  Effect previous_ = Effect::other;

  llvm::SmallDenseMap<unsigned, Value, 32> values_;
  int32_t stack_ = 0;
  int32_t deepest_branch_ = 0;
  unsigned exits_ = 0;
  unsigned register_jumps_ = 0;
  bool jumps_without_frame_ = false;
  std::vector<Moment> history_;
  bool runs_on_ = false;
};

}  // namespace

bool read_frame(Routine& routine, llvm::ArrayRef<uint8_t> bytes, const DataMarks& data,
                debug::Disassembler& disassembler) {
  return Reader(routine, bytes, disassembler).read(data);
}

}  // namespace vole::codegen
