#pragma once

#include <array>

#include "sim/arm/mpu.h"
#include "sim/arm/nvic.h"
#include "sim/arm/sys_tick.h"
#include "sim/core/bits.h"
#include "sim/core/core.h"
#include "sim/core/soft_float.h"

namespace vole::sim::arm {

enum class Profile : uint8_t { v6m, v7m, v7em_with_fpu };

struct Options {
  Profile profile = Profile::v6m;
  uint32_t cpuid = 0;
  unsigned interrupts = 32;
  unsigned priority_bits = 2;
  bool has_mpu = true;
  bool sys_tick_stops_in_sleep = false;
  // Stops the run at an unaligned access on ARMv6-M, or a use of the FPU while it is off, and does not fault.
  bool strict = false;
};

inline constexpr unsigned sp = 13, lr = 14, pc = 15;

// A Cortex-M0+, M3 or M4F. Decoding follows the tables of the ARMv7-M Architecture Reference Manual,
// chapters A5 and A6, and exceptions its chapter B1. A 32-bit instruction has its first halfword on top.
class CortexM final : public Core {
 public:
  CortexM(Bus& bus, Scheduler& scheduler, const Options& options);

  Architecture architecture() const override { return Architecture::arm; }
  void reset() override;
  // Loads the stack pointer and the first instruction's address from a vector table, as reset does.
  void start_from(uint32_t vector_table);
  void set_vector_table(uint32_t address) { vector_table_ = address & ~0x7fU; }
  void set_interrupt_line(unsigned number, bool high) override;
  void receive_event() override;
  void set_frequency(uint64_t hertz) override;
  SysTick& system_timer() { return sys_tick_; }

  std::string debug_description() const override;
  unsigned register_count() const override;
  uint32_t read_register(unsigned number) override;
  void write_register(unsigned number, uint32_t value) override;
  uint32_t& argument(unsigned index) override { return r_[index]; }
  uint32_t stack_pointer() const override { return r_[sp]; }
  uint32_t return_address() const override { return r_[lr] & ~1U; }
  bool interrupts_masked() const override { return primask_ || faultmask_ || basepri_ != 0; }
  bool switched_stack() override;
  std::optional<uint32_t> read_private(uint32_t address, unsigned size) override;

 private:
  // Thrown to abandon an instruction.
  struct Fault {
    unsigned exception;
    uint32_t status;  // Bits for CFSR.
  };
  struct Shifted {
    uint32_t value;
    bool carry;
  };
  enum ShiftType : uint8_t { lsl, lsr, asr, ror };

  bool is_v6m() const { return options_.profile == Profile::v6m; }
  bool is_m4() const { return options_.profile == Profile::v7em_with_fpu; }
  bool privileged() const { return exception_ != 0 || !unprivileged_; }

  // cortex_m.cpp: state, memory and special registers.
  bool permits(uint32_t address, uint32_t size, Access access) const override;
  void check_unaligned(uint32_t address, unsigned size, Access access) override;
  [[noreturn]] void raise_access_fault(AccessFault fault, uint32_t address, Access access) override;
  [[noreturn]] void raise_unaligned(uint32_t address, unsigned size);
  [[noreturn]] void raise(unsigned exception, uint32_t status, std::string what);
  [[noreturn]] void undefined();
  void require_aligned(uint32_t address, unsigned size = 4) {
    if (address % size != 0) raise_unaligned(address, size);
  }
  void require_m4() {
    if (!is_m4()) undefined();
  }
  uint32_t xpsr() const;
  void set_apsr(uint32_t value);
  void set_xpsr(uint32_t value);
  uint32_t& banked_stack(bool process) { return process == on_process_stack_ ? r_[sp] : other_stack_; }
  void select_stack(bool process);
  uint32_t read_special(unsigned number);
  void write_special(unsigned number, unsigned mask, uint32_t value);
  void change_processor_state(uint32_t op);
  void hint(unsigned number);
  void breakpoint();
  void mode_changed();

  // exceptions.cpp
  bool take_interrupt() override;
  bool should_wake() override;
  void sleep_changed() override;
  int execution_priority(bool with_primask = true) const;
  bool can_preempt(unsigned number, bool with_primask = true) const;
  void set_pending(unsigned number);
  void take_fault(Fault fault);
  void enter_exception(unsigned number);
  void push_frame();
  void activate(unsigned number);
  void return_from_exception(uint32_t code);
  void pop_frame(uint32_t code);
  void branch_exchange(uint32_t target, bool may_return = true) {
    next_pc_ = target & ~1U;
    if (!bit(target, 0) || target >= 0xf0000000) [[unlikely]]
      branch_unusually(target, may_return);
  }
  void branch_unusually(uint32_t target, bool may_return);
  [[noreturn]] void lock_up();

  // system_control.cpp
  bool write_private(uint32_t address, unsigned size, uint32_t value) override;
  uint32_t read_system(uint32_t address);
  void write_system(uint32_t address, uint32_t value);
  std::optional<uint32_t> read_v7_system(uint32_t address);
  bool write_v7_system(uint32_t address, uint32_t value);
  uint32_t read_interrupt_bits(uint32_t address) const;
  void write_interrupt_bits(uint32_t address, uint32_t value);
  std::optional<unsigned> priority_register(uint32_t address) const;
  uint32_t interrupt_state() const;
  void set_interrupt_state(uint32_t value);
  uint32_t cycle_count() const;

  // thumb16.cpp
  void execute() override;
  void execute_conditionally(uint32_t op);
  template <bool SetsFlags>
  void execute_narrow(uint32_t op);
  template <bool SetsFlags>
  void narrow_data_processing(uint32_t op);
  void narrow_special(uint32_t op);
  void supervisor_call();
  void narrow_register_offset(uint32_t op);
  void narrow_miscellaneous(uint32_t op);
  void store_multiple(uint32_t address, uint32_t list);
  void load_multiple(uint32_t address, uint32_t list, unsigned base, uint32_t new_base);

  // thumb32.cpp
  void execute_wide(uint32_t op);
  void branch_or_control(uint32_t op);
  void control(uint32_t op);
  void data_processing(uint32_t op, Shifted operand);
  void shifted_register(uint32_t op);
  void modified_immediate(uint32_t op);
  void plain_immediate(uint32_t op);
  void saturate(uint32_t op);
  void register_operation(uint32_t op);
  void extend(uint32_t op);

  // thumb32_memory.cpp
  void multiple_transfer(uint32_t op);
  void dual_transfer(uint32_t op);
  void exclusive_or_table(uint32_t op);
  void single_transfer(uint32_t op);
  uint32_t load_sized(uint32_t address, unsigned size);
  void store_sized(uint32_t address, unsigned size, uint32_t value);

  // thumb32_multiply.cpp
  void multiply(uint32_t op);
  uint32_t signal_multiply(uint32_t op);
  void long_multiply(uint32_t op);
  void divide(uint32_t op);
  void parallel_arithmetic(uint32_t op);
  void saturating_arithmetic(uint32_t op);
  uint32_t clamp_setting_q(int64_t value, int64_t least, int64_t greatest);
  uint32_t truncate_setting_q(int64_t value);

  // fpu.cpp
  void coprocessor(uint32_t op);
  void begin_float_instruction();
  void store_float_context(uint32_t address);
  void float_arithmetic(uint32_t op);
  void float_unary(uint32_t op);
  void float_convert(uint32_t op);
  void float_move(uint32_t op);
  void float_move_pair(uint32_t op);
  void float_transfer(uint32_t op);
  uint32_t fpscr() const;
  void set_fpscr(uint32_t value);

  uint32_t operand(unsigned number) const { return number == pc ? pc_ + 4 : r_[number]; }
  uint32_t aligned_pc() const { return (pc_ + 4) & ~3U; }
  void branch(uint32_t offset) {
    next_pc_ = pc_ + 4 + offset;
    ++cycles_;
  }
  void set_nz(uint32_t result) { negative_ = nonzero_ = result; }
  uint32_t add_setting_flags(uint32_t a, uint32_t b, bool carry) {
    const uint64_t sum = uint64_t{a} + b + (carry ? 1 : 0);
    const auto result = static_cast<uint32_t>(sum);
    set_nz(result);
    carry_ = bit(sum, 32);
    overflow_ = bit((a ^ result) & (b ^ result), 31);
    return result;
  }
  bool passes(unsigned condition) const;
  Shifted shift(uint32_t value, unsigned type, unsigned amount) const;
  Shifted shift_by_immediate(uint32_t value, unsigned type, unsigned amount) const;

  std::array<uint32_t, 16> r_{};  // The pc is kept by Core.
  uint32_t negative_ = 0;         // N is its top bit.
  uint32_t nonzero_ = 1;          // Z is whether it is zero.
  bool carry_ = false;
  bool overflow_ = false;
  bool saturated_ = false;
  uint8_t it_state_ = 0;
  uint32_t greater_equal_ = 0;
  bool thumb_ = true;
  bool exclusive_ = false;

  Options options_;
  unsigned exception_ = 0;  // IPSR
  uint32_t other_stack_ = 0;
  bool on_process_stack_ = false;
  bool unprivileged_ = false;
  bool primask_ = false;
  bool faultmask_ = false;
  uint32_t basepri_ = 0;
  bool event_ = false;
  bool waits_for_event_ = false;
  uint32_t exception_return_ = 0;  // Set by a branch, and acted on once its instruction is complete.
  bool stack_selected_ = false;

  SoftFloat float_;
  std::array<uint32_t, 32> s_{};
  uint32_t float_status_ = 0;  // FPSCR without the cumulative flags, which float_ has.
  bool float_context_active_ = false;

  Nvic nvic_;
  Mpu mpu_;
  SysTick sys_tick_;
  uint64_t frequency_ = 0;
  uint32_t vector_table_ = 0;
  struct SystemRegisters {
    uint32_t scr = 0, ccr = 0x200, fault_enables = 0, cfsr = 0, hfsr = 0, mmfar = 0, bfar = 0, cpacr = 0;
    uint32_t fpccr = 0xc0000000, fpcar = 0, fpdscr = 0, demcr = 0, dwt_control = 0, cycle_offset = 0;
  } system_;
};

inline bool CortexM::passes(unsigned condition) const {
  const bool negative = bit(negative_, 31);
  switch (condition) {
    case 0: return nonzero_ == 0;
    case 1: return nonzero_ != 0;
    case 2: return carry_;
    case 3: return !carry_;
    case 4: return negative;
    case 5: return !negative;
    case 6: return overflow_;
    case 7: return !overflow_;
    case 8: return carry_ && nonzero_ != 0;
    case 9: return !carry_ || nonzero_ == 0;
    case 10: return negative == overflow_;
    case 11: return negative != overflow_;
    case 12: return nonzero_ != 0 && negative == overflow_;
    case 13: return nonzero_ == 0 || negative != overflow_;
    default: return true;
  }
}

inline CortexM::Shifted CortexM::shift(uint32_t value, unsigned type, unsigned amount) const {
  if (amount == 0) return {.value = value, .carry = carry_};
  const unsigned limited = amount < 33 ? amount : 33;
  switch (type) {
    case lsl: {
      const uint64_t wide = uint64_t{value} << limited;
      return {.value = static_cast<uint32_t>(wide), .carry = bit(wide, 32)};
    }
    case lsr:
      return {.value = static_cast<uint32_t>(uint64_t{value} >> limited), .carry = bit(value, limited - 1)};
    case asr: {
      const int64_t wide = as_signed(value);
      return {.value = static_cast<uint32_t>(wide >> limited), .carry = bit(wide, limited - 1)};
    }
    default: {
      const uint32_t rotated = __builtin_rotateright32(value, amount);
      return {.value = rotated, .carry = bit(rotated, 31)};
    }
  }
}

// An encoded amount of zero means 32 for right shifts, and RRX for a rotation.
inline CortexM::Shifted CortexM::shift_by_immediate(uint32_t value, unsigned type, unsigned amount) const {
  if (amount != 0 || type == lsl) return shift(value, type, amount);
  if (type == ror) return {.value = flag(carry_, 31) | (value >> 1), .carry = bit(value, 0)};
  return shift(value, type, 32);
}

}  // namespace vole::sim::arm
