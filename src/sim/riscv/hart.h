#pragma once

#include <array>

#include "sim/core/bits.h"
#include "sim/core/core.h"
#include "sim/core/soft_float.h"
#include "sim/riscv/pmp.h"

namespace vole::sim::riscv {

struct Options {
  // SiFive's CLIC as it was before the standard, in which BL602 has it.
  bool has_clic = false;
  bool allows_unaligned = false;
  unsigned pmp_entries = 16;
  // Stops the run at a use of the FPU while it is off, and does not trap.
  bool strict = false;
};

// An RV32IMAFC core with machine and user modes, and the core-local timer and interrupt controller.
class Hart final : public Core {
 public:
  Hart(Bus& bus, Scheduler& scheduler, const Options& options);

  Architecture architecture() const override { return Architecture::riscv; }
  void reset() override;
  // Numbered as in mcause.
  void set_interrupt_line(unsigned number, bool high) override;
  void set_timer_clock(Rate rate);

  std::string debug_description() const override;
  unsigned register_count() const override;
  uint32_t read_register(unsigned number) override;
  void write_register(unsigned number, uint32_t value) override;
  uint32_t& argument(unsigned index) override { return x_[10 + index]; }
  uint32_t stack_pointer() const override { return x_[2]; }
  uint32_t return_address() const override { return x_[1]; }
  bool interrupts_masked() const override { return machine_mode_ && !bit(csr_.mstatus, mie_bit); }
  bool switched_stack() override;
  std::optional<uint32_t> read_private(uint32_t address, unsigned size) override;

 private:
  static constexpr unsigned mie_bit = 3, mpie_bit = 7, mprv_bit = 17;
  static constexpr uint32_t mpp_mask = 3U << 11, fs_mask = 3U << 13;
  static constexpr unsigned interrupt_count = 80;

  // Thrown to abandon an instruction.
  struct Trap {
    uint32_t cause;
    uint32_t value;
  };
  using InterruptSet = __uint128_t;

  static unsigned rd(uint32_t op) { return bits(op, 11, 7); }
  static unsigned rs1(uint32_t op) { return bits(op, 19, 15); }
  static unsigned rs2(uint32_t op) { return bits(op, 24, 20); }
  static unsigned function(uint32_t op) { return bits(op, 14, 12); }
  static uint32_t immediate(uint32_t op) { return sign_extend(op >> 20, 12); }
  static uint32_t store_offset(uint32_t op) { return (immediate(op) & ~0x1fU) | rd(op); }

  // instructions.cpp
  void execute() override;
  void execute_one(uint32_t op);
  uint32_t load_value(uint32_t op);
  void store_value(uint32_t op);
  bool branch_taken(uint32_t op);
  uint32_t immediate_operation(uint32_t op);
  uint32_t register_operation(uint32_t op);
  uint32_t multiply_or_divide(uint32_t op);
  uint32_t atomic(uint32_t op);

  // float_instructions.cpp
  void execute_float(uint32_t op);
  void require_fpu();
  void select_rounding(uint32_t op);
  void float_operation(uint32_t op);
  void float_to_integer_register(uint32_t op);
  uint32_t float_extreme(uint32_t a, uint32_t b, bool maximum);
  uint32_t fcsr() const;
  void set_fcsr(uint32_t value);

  // hart.cpp: traps and control registers.
  bool permits(uint32_t address, uint32_t size, Access access) const override;
  void check_unaligned(uint32_t address, unsigned size, Access access) override;
  [[noreturn]] void raise_access_fault(AccessFault fault, uint32_t address, Access access) override;
  [[noreturn]] void raise_unaligned(uint32_t address, Access access);
  [[noreturn]] void raise(uint32_t cause, uint32_t value, std::string what);
  [[noreturn]] void illegal();
  void enter_trap(uint32_t cause, uint32_t value);
  void return_from_trap();
  void set_mode(bool machine_mode);
  void system(uint32_t op);
  void access_csr(uint32_t op);
  std::optional<uint32_t> read_csr(unsigned number);
  std::optional<uint32_t> read_counter(unsigned number);
  void write_csr(unsigned number, uint32_t value);
  void set_mstatus(uint32_t value);

  // interrupts.cpp
  bool take_interrupt() override;
  bool should_wake() override;
  bool write_private(uint32_t address, unsigned size, uint32_t value) override;
  bool in_clic_mode() const { return bit(csr_.mtvec, 1); }
  InterruptSet pending() const { return lines_ | set_by_software_; }
  std::optional<unsigned> next_interrupt() const;
  unsigned level_of(unsigned number) const;
  uint32_t claim_next_interrupt(bool claims);
  uint8_t read_clic(uint32_t offset) const;
  void write_clic(uint32_t offset, uint8_t value);
  void compare_timer();

  std::array<uint32_t, 32> x_{};
  const uint32_t* expansions_;  // Of every compressed instruction.
  std::array<uint32_t, 32> f_{};
  SoftFloat float_;
  uint32_t rounding_mode_ = 0;
  Options options_;
  bool machine_mode_ = true;
  std::optional<uint32_t> reservation_;
  struct ControlRegisters {
    uint32_t mstatus = 0, mie = 0, mtvec = 0, mtvt = 0, mscratch = 0, mepc = 0, mcause = 0, mtval = 0;
    uint32_t level = 0, previous_level = 0;
    uint64_t cycle_offset = 0, instruction_offset = 0;
  } csr_;
  Pmp pmp_;

  InterruptSet lines_ = 0, set_by_software_ = 0, clic_enabled_ = 0;
  std::array<uint8_t, interrupt_count> clic_priorities_{};
  uint8_t clic_config_ = 0;
  TickCounter mtime_;
  uint64_t mtimecmp_ = 0;
  Timer timer_;
};

}  // namespace vole::sim::riscv
