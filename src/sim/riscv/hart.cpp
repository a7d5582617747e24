#include "sim/riscv/hart.h"

#include <vector>

#include "sim/riscv/compressed.h"

namespace vole::sim::riscv {
namespace {

enum Csr : uint16_t {
  fflags = 0x001,
  frm = 0x002,
  float_csr = 0x003,
  mstatus = 0x300,
  misa = 0x301,
  mie = 0x304,
  mtvec = 0x305,
  mcounteren = 0x306,
  mtvt = 0x307,
  mscratch = 0x340,
  mepc = 0x341,
  mcause = 0x342,
  mtval = 0x343,
  mip = 0x344,
  mnxti = 0x345,
  mintstatus = 0x346,
  mcycle = 0xb00,
  minstret = 0xb02,
  mcycleh = 0xb80,
  minstreth = 0xb82,
  mvendorid = 0xf11,
  mhartid = 0xf14,
};

constexpr uint32_t illegal_instruction = 2, breakpoint = 3, call_from_user = 8, call_from_machine = 11;
constexpr uint32_t ecall = 0x00000073, ebreak = 0x00100073, mret = 0x30200073, wfi = 0x10500073;
constexpr uint32_t rv32imafcu = 0x40101125;

// The debugger's numbers for the registers after x0 to x31.
constexpr unsigned debug_pc = 32, debug_floats = 33, debug_csrs = 65;
constexpr std::array<std::pair<const char*, Csr>, 7> debug_csr_list{{{"fcsr", float_csr},
                                                                     {"mstatus", mstatus},
                                                                     {"mtvec", mtvec},
                                                                     {"mscratch", mscratch},
                                                                     {"mepc", mepc},
                                                                     {"mcause", mcause},
                                                                     {"mtval", mtval}}};

const uint32_t* all_expansions() {
  static const std::vector<uint32_t> table = [] {
    std::vector<uint32_t> result(0x10000);
    for (uint32_t op = 0; op < result.size(); ++op) result[op] = expand(op);
    return result;
  }();
  return table.data();
}

uint64_t with_half(uint64_t old, bool high, uint32_t value) {
  return high ? (uint64_t{value} << 32) | (old & 0xffffffff) : (old >> 32 << 32) | value;
}

}  // namespace

Hart::Hart(Bus& bus, Scheduler& scheduler, const Options& options)
    : Core(bus, scheduler),
      expansions_(all_expansions()),
      options_(options),
      pmp_(options.pmp_entries),
      mtime_(scheduler),
      timer_(scheduler, [this] { compare_timer(); }) {}

void Hart::reset() {
  x_ = {};
  set_fcsr(0);
  machine_mode_ = true;
  reservation_.reset();
  csr_ = {};
  pmp_ = Pmp(options_.pmp_entries);
  set_by_software_ = clic_enabled_ = 0;
  clic_priorities_ = {};
  clic_config_ = 0;
  mtime_.set_count(0);
  mtimecmp_ = 0;
  compare_timer();
  reset_execution(0);
}

bool Hart::permits(uint32_t address, uint32_t size, Access access) const {
  const bool borrows_mode = access != Access::fetch && bit(csr_.mstatus, mprv_bit);
  return pmp_.permits(address, size, access, borrows_mode ? (csr_.mstatus & mpp_mask) != 0 : machine_mode_);
}

void Hart::check_unaligned(uint32_t address, unsigned /*size*/, Access access) {
  if (!options_.allows_unaligned) raise_unaligned(address, access);
}

void Hart::raise_unaligned(uint32_t address, Access access) {
  raise(access == Access::write ? 6 : 4, address, "an unaligned access at " + hex(address));
}

void Hart::raise_access_fault(AccessFault fault, uint32_t address, Access access) {
  static constexpr std::array<uint32_t, 3> causes{5, 7, 1};
  raise(causes[static_cast<unsigned>(access)], address, describe(fault, address, access));
}

void Hart::raise(uint32_t cause, uint32_t value, std::string what) {
  // A handler that cannot start is better explained by the trap that called for it.
  if (pc_ != (csr_.mtvec & ~3U) || last_fault().what.empty()) record_fault(std::move(what));
  throw Trap{.cause = cause, .value = value};
}

void Hart::illegal() {
  uint32_t op = fetch(pc_);
  if ((op & 3) == 3) op |= fetch(pc_ + 2) << 16;
  raise(illegal_instruction, op, "the illegal instruction " + hex(op));
}

void Hart::set_mode(bool machine_mode) {
  if (machine_mode != machine_mode_) forget_pages();
  machine_mode_ = machine_mode;
}

void Hart::set_mstatus(uint32_t value) {
  if ((value & mpp_mask) != mpp_mask) value &= ~mpp_mask;
  value &= flag(true, mie_bit) | flag(true, mpie_bit) | mpp_mask | fs_mask | flag(true, mprv_bit);
  const uint32_t changed = value ^ csr_.mstatus;
  if (bit(changed, mprv_bit) || (bit(value, mprv_bit) && (changed & mpp_mask) != 0)) forget_pages();
  csr_.mstatus = value;
  if (bit(value, mie_bit) && pending() != 0) look_up();
}

void Hart::enter_trap(uint32_t cause, uint32_t value) {
  csr_.mepc = next_pc_;
  csr_.mcause = cause;
  csr_.mtval = value;
  csr_.previous_level = csr_.level;
  uint32_t status = merge_bits(csr_.mstatus, machine_mode_ ? mpp_mask : 0, mpp_mask);
  set_bit(status, mpie_bit, bit(status, mie_bit));
  set_bit(status, mie_bit, false);
  set_mstatus(status);
  set_mode(true);
  next_pc_ = csr_.mtvec & ~3U;
  cycles_ += 4;
}

void Hart::return_from_trap() {
  set_mode((csr_.mstatus & mpp_mask) != 0);
  uint32_t status = csr_.mstatus & ~mpp_mask;
  set_bit(status, mie_bit, bit(status, mpie_bit));
  set_bit(status, mpie_bit, true);
  if (!machine_mode_) set_bit(status, mprv_bit, false);
  set_mstatus(status);
  if (in_clic_mode()) csr_.level = csr_.previous_level;
  next_pc_ = csr_.mepc;
  reservation_.reset();
  cycles_ += 2;
  look_up();
}

void Hart::system(uint32_t op) {
  if (function(op) % 4 != 0) {
    access_csr(op);
  } else if (op == ecall) {
    throw Trap{.cause = machine_mode_ ? call_from_machine : call_from_user, .value = 0};
  } else if (op == ebreak) {
    if (!bus_.call_host(*this)) raise(breakpoint, 0, "a breakpoint instruction with no debugger to take it");
  } else if (op == mret && machine_mode_) {
    return_from_trap();
  } else if (op == wfi) {
    if (interrupts_masked() && argument(1) == exit_marker) bus_.exit(as_signed(argument(0)));
    sleep();
  } else {
    illegal();
  }
}

void Hart::access_csr(uint32_t op) {
  constexpr unsigned replace = 1, set = 2;
  const unsigned kind = function(op) % 4;
  const uint32_t operand = bit(op, 14) ? rs1(op) : x_[rs1(op)];
  const bool writes = kind == replace || rs1(op) != 0;
  const bool claims = op >> 20 == mnxti && options_.has_clic;
  const unsigned number = claims ? unsigned{mstatus} : op >> 20;
  if (number >= fflags && number <= float_csr) require_fpu();
  const std::optional<uint32_t> old = read_csr(number);
  if (!old || (!machine_mode_ && bits(number, 9, 8) != 0) || (writes && number >> 10 == 3)) illegal();
  if (writes && kind == replace) write_csr(number, operand);
  if (writes && kind != replace) write_csr(number, kind == set ? *old | operand : *old & ~operand);
  x_[rd(op)] = claims ? claim_next_interrupt(writes) : *old;
}

std::optional<uint32_t> Hart::read_counter(unsigned number) {
  if (number >> 8 != 0xb && number >> 8 != 0xc) return std::nullopt;
  const unsigned shift = bit(number, 7) ? 32 : 0;
  switch (number & 0x7f) {
    case 0: return (cycles_ + csr_.cycle_offset) >> shift;
    case 1: return options_.has_clic ? std::nullopt : std::optional<uint32_t>(mtime_.count() >> shift);
    case 2: return (instructions_ - 1 + csr_.instruction_offset) >> shift;
    default: return std::nullopt;
  }
}

std::optional<uint32_t> Hart::read_csr(unsigned number) {
  if (number >= Pmp::first_csr && number <= Pmp::last_csr && options_.pmp_entries != 0)
    return pmp_.read(number);
  if ((number >= mvendorid && number <= mhartid) || number == mcounteren) return 0;
  if (options_.has_clic && number == mtvt) return csr_.mtvt;
  if (options_.has_clic && number == mintstatus) return csr_.level << 24;
  switch (number) {
    case fflags: return fcsr() & 0x1f;
    case frm: return rounding_mode_;
    case float_csr: return fcsr();
    case mstatus: return csr_.mstatus | flag((csr_.mstatus & fs_mask) == fs_mask, 31);
    case misa: return rv32imafcu;
    case mie: return in_clic_mode() ? 0 : csr_.mie;
    case mip: return in_clic_mode() ? 0 : static_cast<uint32_t>(pending());
    case mtvec: return csr_.mtvec;
    case mscratch: return csr_.mscratch;
    case mepc: return csr_.mepc;
    case mcause:
      if (!in_clic_mode()) return csr_.mcause;
      return csr_.mcause | (bits(csr_.mstatus, 12, 11) << 28) | flag(bit(csr_.mstatus, mpie_bit), 27) |
             (csr_.previous_level << 16);
    case mtval: return csr_.mtval;
    default: return read_counter(number);
  }
}

void Hart::write_csr(unsigned number, uint32_t value) {
  if (number >= Pmp::first_csr && number <= Pmp::last_csr) {
    pmp_.write(number, value);
    forget_pages();
  }
  if (number <= float_csr) csr_.mstatus |= fs_mask;
  switch (number) {
    case fflags: set_fcsr(merge_bits(fcsr(), value, 0x1f)); break;
    case frm: rounding_mode_ = value & 7; break;
    case float_csr: set_fcsr(value); break;
    case mstatus: set_mstatus(value); break;
    case mie:
      if (!in_clic_mode()) csr_.mie = value & 0x888;
      look_up();
      break;
    case mtvec:
      // With a CLIC, every mode but the direct one needs a base that is aligned to 64 bytes.
      if (options_.has_clic && options_.strict && (value & 3) != 0 && (value & 0x3c) != 0)
        throw Violation("mtvec is set to " + hex(value) +
                        ", but its base must be a multiple of 64 in this mode");
      if (options_.has_clic || !bit(value, 1)) csr_.mtvec = value;
      look_up();
      break;
    case mtvt: csr_.mtvt = value & ~0x3fU; break;
    case mscratch: csr_.mscratch = value; break;
    case mepc: csr_.mepc = value & ~1U; break;
    case mcause:
      csr_.mcause = in_clic_mode() ? value & 0x800003ff : value;
      if (!in_clic_mode()) break;
      csr_.previous_level = bits(value, 23, 16);
      set_mstatus(merge_bits(csr_.mstatus, (bits(value, 29, 28) << 11) | flag(bit(value, 27), mpie_bit),
                             mpp_mask | flag(true, mpie_bit)));
      break;
    case mtval: csr_.mtval = value; break;
    case mcycle:
    case mcycleh:
      csr_.cycle_offset = with_half(cycles_ + csr_.cycle_offset, number == mcycleh, value) - cycles_;
      break;
    case minstret:
    case minstreth:
      csr_.instruction_offset =
          with_half(instructions_ + csr_.instruction_offset, number == minstreth, value) - instructions_;
      break;
    default: break;
  }
}

bool Hart::switched_stack() {
  const auto instruction_at = [this](uint32_t address) {
    const uint32_t first = bus_.read(address, 2, Access::read).value_or(0);
    return (first & 3) == 3 ? first | (bus_.read(address + 2, 2, Access::read).value_or(0) << 16)
                            : expand(first);
  };
  const uint32_t op = instruction_at(pc_);
  const bool adjusts = ((op & 0x7f) == op_immediate || (op & 0x7f) == op_register) && rs1(op) == 2;
  // The second half of loading an address into sp looks like an adjustment.
  const uint32_t previous = instruction_at(pc_ - 4) & 0xfff;
  return !adjusts || previous == (0x100U | op_auipc) || previous == (0x100U | op_lui);
}

std::string Hart::debug_description() const {
  const auto entry = [](const std::string& name, const char* type) {
    return "<reg name='" + name + "' bitsize='32' type='" + type + "'/>";
  };
  std::string text = "<architecture>riscv:rv32</architecture><feature name='org.gnu.gdb.riscv.cpu'>";
  for (unsigned i = 0; i < 32; ++i) text += entry("x" + std::to_string(i), i == 2 ? "data_ptr" : "int");
  text += entry("pc", "code_ptr") + "</feature><feature name='org.gnu.gdb.riscv.fpu'>";
  for (unsigned i = 0; i < 32; ++i) text += entry("f" + std::to_string(i), "ieee_single");
  for (const auto& [name, number] : debug_csr_list) {
    text += entry(name, "int");
    if (number == float_csr) text += "</feature><feature name='org.gnu.gdb.riscv.csr'>";
  }
  return text + "</feature>";
}

unsigned Hart::register_count() const { return debug_csrs + debug_csr_list.size(); }

uint32_t Hart::read_register(unsigned number) {
  if (number < debug_pc) return x_[number];
  if (number == debug_pc) return next_pc_;
  if (number < debug_csrs) return f_[number - debug_floats];
  return read_csr(debug_csr_list[number - debug_csrs].second).value_or(0);
}

void Hart::write_register(unsigned number, uint32_t value) {
  if (value == read_register(number) || number == 0) return;
  if (number < debug_pc) {
    x_[number] = value;
  } else if (number == debug_pc) {
    jump(value);
  } else if (number < debug_csrs) {
    f_[number - debug_floats] = value;
  } else {
    write_csr(debug_csr_list[number - debug_csrs].second, value);
  }
}

}  // namespace vole::sim::riscv
