#include "sim/arm/cortex_m.h"

#include <utility>

#include "sim/arm/fault_status.h"

namespace vole::sim::arm {
namespace {

// SYSm, the numbers of special registers in MRS and MSR.
enum Special : uint8_t { msp = 8, psp = 9, primask = 16, basepri, basepri_max, faultmask, control_register };

// The debugger's numbers for the registers after r0 to r15.
constexpr unsigned debug_xpsr = 16, debug_specials = 17, debug_floats = 23, debug_fpscr = 55;
constexpr std::array<std::pair<const char*, Special>, 6> specials{{{"msp", msp},
                                                                   {"psp", psp},
                                                                   {"primask", primask},
                                                                   {"basepri", basepri},
                                                                   {"faultmask", faultmask},
                                                                   {"control", control_register}}};

std::string describe_register(const std::string& name, const char* type = "int", int width = 32) {
  return "<reg name='" + name + "' bitsize='" + std::to_string(width) + "' type='" + type + "'/>";
}

}  // namespace

CortexM::CortexM(Bus& bus, Scheduler& scheduler, const Options& options)
    : Core(bus, scheduler),
      options_(options),
      mpu_(is_v6m() ? 8 : 5),
      sys_tick_(scheduler, [this] { set_pending(sys_tick); }) {
  float_.tiny_before_rounding = true;
}

void CortexM::reset() {
  r_ = {};
  r_[lr] = ~0U;
  set_xpsr(flag(true, 24));
  other_stack_ = basepri_ = exception_return_ = vector_table_ = 0;
  on_process_stack_ = unprivileged_ = primask_ = faultmask_ = false;
  event_ = waits_for_event_ = exclusive_ = float_context_active_ = false;
  set_fpscr(0);
  const Nvic::Set lines = nvic_.lines;
  nvic_ = {};
  nvic_.lines = lines;
  nvic_.sample_lines();
  mpu_ = Mpu(is_v6m() ? 8 : 5);
  system_ = {};
  if (is_v6m()) system_.ccr |= flag(true, 3);
  reset_execution(0);
  sys_tick_.reset();
  sleep_changed();
}

void CortexM::start_from(uint32_t vector_table) {
  r_[sp] = bus_.read(vector_table, 4, Access::read).value_or(0) & ~3U;
  const uint32_t entry = bus_.read(vector_table + 4, 4, Access::read).value_or(0);
  thumb_ = bit(entry, 0);
  pc_ = next_pc_ = entry & ~1U;
}

void CortexM::set_frequency(uint64_t hertz) {
  Core::set_frequency(hertz);
  frequency_ = hertz;
  sleep_changed();
}

bool CortexM::permits(uint32_t address, uint32_t size, Access access) const {
  if (address >= 0xe0000000) return access != Access::fetch;
  const bool in_hard_fault = faultmask_ || exception_ == hard_fault || exception_ == nmi;
  if (mpu_.applies(in_hard_fault)) return mpu_.permits(address, size, access, privileged());
  return access != Access::fetch || Mpu::executable_by_default(address);
}

// Cached pages depend on privilege, and on whether the MPU is off for a HardFault.
void CortexM::mode_changed() {
  if (mpu_.applies(false)) forget_pages();
}

void CortexM::check_unaligned(uint32_t address, unsigned size, Access /*access*/) {
  if (bit(system_.ccr, 3)) raise_unaligned(address, size);
}

void CortexM::raise_unaligned(uint32_t address, unsigned size) {
  const std::string what = "an unaligned " + std::to_string(size) + "-byte access at " + hex(address);
  if (options_.strict && is_v6m()) throw Violation(what + ", which is a HardFault on ARMv6-M");
  raise(usage_fault, status::unaligned, what);
}

void CortexM::raise_access_fault(AccessFault fault, uint32_t address, Access access) {
  const std::string what = describe(fault, address, access);
  const bool forbidden = fault == AccessFault::forbidden;
  const unsigned exception = forbidden ? mem_manage : bus_fault;
  if (access == Access::fetch)
    raise(exception, forbidden ? status::fetch_forbidden : status::fetch_error, what);
  (forbidden ? system_.mmfar : system_.bfar) = address;
  raise(exception,
        forbidden ? status::data_forbidden | status::mmfar_valid : status::data_error | status::bfar_valid,
        what);
}

void CortexM::raise(unsigned exception, uint32_t status, std::string what) {
  // A fault in the HardFault handler locks the core up, and the first one is the better explanation.
  if (exception_ != hard_fault || last_fault().what.empty()) record_fault(std::move(what));
  throw Fault{.exception = exception, .status = status};
}

void CortexM::undefined() {
  const uint32_t first = fetch(pc_);
  const std::string encoding =
      first >= 0xe800 ? hex((first << 16) | fetch(pc_ + 2)) : "0x" + hex(first).substr(6);
  raise(usage_fault, status::undefined_instruction,
        "the instruction " + encoding + ", which this core lacks");
}

uint32_t CortexM::xpsr() const {
  return (negative_ & 0x80000000) | flag(nonzero_ == 0, 30) | flag(carry_, 29) | flag(overflow_, 28) |
         flag(saturated_, 27) | (bits(it_state_, 1, 0) << 25) | flag(thumb_, 24) | (greater_equal_ << 16) |
         (bits(it_state_, 7, 2) << 10) | exception_;
}

void CortexM::set_apsr(uint32_t value) {
  negative_ = value;
  nonzero_ = flag(!bit(value, 30), 0);
  carry_ = bit(value, 29);
  overflow_ = bit(value, 28);
  saturated_ = bit(value, 27) && !is_v6m();
}

void CortexM::set_xpsr(uint32_t value) {
  set_apsr(value);
  thumb_ = bit(value, 24);
  greater_equal_ = is_m4() ? bits(value, 19, 16) : 0;
  it_state_ = is_v6m() ? 0 : (bits(value, 15, 10) << 2) | bits(value, 26, 25);
  exception_ = bits(value, 8, 0) % nvic_.priorities.size();
}

void CortexM::select_stack(bool process) {
  if (process == on_process_stack_) return;
  std::swap(r_[sp], other_stack_);
  on_process_stack_ = process;
  stack_selected_ = true;
}

bool CortexM::switched_stack() {
  if (std::exchange(stack_selected_, false)) return true;
  const uint32_t first = bus_.read(pc_, 2, Access::read).value_or(0);
  const bool is_move = (first & 0xff87) == 0x4685;
  const bool is_load = (first & 0xff70) == 0xf850 && bits(first, 3, 0) != sp;
  const bool is_msr = (first & 0xfff0) == 0xf380;
  return is_move || is_load || is_msr;
}

uint32_t CortexM::read_special(unsigned number) {
  if (number < msp) return xpsr() & ((bit(number, 0) ? 0x1ffU : 0) | (bit(number, 2) ? 0 : 0xf80f0000));
  if (number == control_register)
    return flag(unprivileged_, 0) | flag(on_process_stack_, 1) | flag(float_context_active_, 2);
  if (!privileged()) return 0;
  switch (number) {
    case msp: return banked_stack(false);
    case psp: return banked_stack(true);
    case primask: return flag(primask_, 0);
    case basepri:
    case basepri_max: return basepri_;
    case faultmask: return flag(faultmask_, 0);
    default: return 0;
  }
}

void CortexM::write_special(unsigned number, unsigned mask, uint32_t value) {
  if (number < 4 && bit(mask, 1)) set_apsr(value);
  if (number < 4 && bit(mask, 0) && is_m4()) greater_equal_ = bits(value, 19, 16);
  if (!privileged() || (is_v6m() && number >= basepri && number <= faultmask)) return;
  const uint32_t level = value & 0xff & ~(0xffU >> options_.priority_bits);
  switch (number) {
    case msp: banked_stack(false) = value & ~3U; break;
    case psp: banked_stack(true) = value & ~3U; break;
    case primask: primask_ = bit(value, 0); break;
    case basepri: basepri_ = level; break;
    case basepri_max:
      if (level != 0 && (level < basepri_ || basepri_ == 0)) basepri_ = level;
      break;
    case faultmask:
      faultmask_ = bit(value, 0) && (faultmask_ || execution_priority() >= 0);
      mode_changed();
      break;
    case control_register:
      unprivileged_ = bit(value, 0) && (options_.has_mpu || !is_v6m());
      if (exception_ == 0) select_stack(bit(value, 1));
      float_context_active_ = is_m4() && bit(value, 2);
      mode_changed();
      break;
    default: break;
  }
  if (nvic_.pending != 0) look_up();
}

void CortexM::change_processor_state(uint32_t op) {
  if (bit(op, 1)) write_special(primask, 0, bits(op, 4, 4));
  if (bit(op, 0)) write_special(faultmask, 0, bits(op, 4, 4));
}

void CortexM::hint(unsigned number) {
  constexpr unsigned wfe = 2, wfi = 3, sev = 4;
  if (number == sev) bus_.send_event();
  if (number == wfi && primask_ && r_[1] == exit_marker) bus_.exit(as_signed(r_[0]));
  if (number != wfe && number != wfi) return;
  ++cycles_;
  waits_for_event_ = number == wfe;
  sleep();
}

void CortexM::breakpoint() {
  if (bus_.call_host(*this)) return;
  system_.hfsr |= status::debug_event;
  raise(hard_fault, 0, "a breakpoint instruction with no debugger to take it");
}

std::string CortexM::debug_description() const {
  std::string text = "<architecture>arm</architecture><feature name='org.gnu.gdb.arm.m-profile'>";
  for (unsigned i = 0; i < sp; ++i) text += describe_register("r" + std::to_string(i));
  text += describe_register("sp", "data_ptr") + describe_register("lr") +
          describe_register("pc", "code_ptr") + describe_register("xpsr") +
          "</feature><feature name='org.gnu.gdb.arm.m-system'>";
  for (const auto& [name, number] : specials) text += describe_register(name);
  if (is_m4()) {
    text += "</feature><feature name='org.gnu.gdb.arm.vfp'>";
    for (unsigned i = 0; i < 16; ++i) text += describe_register("d" + std::to_string(i), "ieee_double", 64);
    text += describe_register("fpscr");
  }
  return text + "</feature>";
}

unsigned CortexM::register_count() const { return is_m4() ? debug_fpscr + 1 : debug_floats; }

uint32_t CortexM::read_register(unsigned number) {
  if (number == pc) return next_pc_;
  if (number < pc) return r_[number];
  if (number == debug_xpsr) return xpsr();
  if (number < debug_floats) return read_special(specials[number - debug_specials].second);
  return number == debug_fpscr ? fpscr() : s_[number - debug_floats];
}

void CortexM::write_register(unsigned number, uint32_t value) {
  if (number == pc) {
    jump(value);
  } else if (number < pc) {
    r_[number] = value;
  } else if (number == debug_xpsr) {
    set_xpsr(value);
  } else if (number < debug_floats) {
    write_special(specials[number - debug_specials].second, 0, value);
  } else if (number == debug_fpscr) {
    set_fpscr(value);
  } else {
    s_[number - debug_floats] = value;
  }
}

}  // namespace vole::sim::arm
