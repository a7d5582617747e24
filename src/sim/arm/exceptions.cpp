// Exception entry and return, priorities, and sleep.

#include <algorithm>
#include <utility>

#include "sim/arm/cortex_m.h"
#include "sim/arm/fault_status.h"

namespace vole::sim::arm {
namespace {

constexpr uint32_t basic_frame_size = 0x20, float_frame_size = 0x68;
constexpr std::array<unsigned, 6> stacked_registers{0, 1, 2, 3, 12, lr};
constexpr unsigned sleep_on_exit_bit = 1, event_on_pending_bit = 4;  // SCR
constexpr unsigned lazy_active_bit = 0, lazy_enable_bit = 30;        // FPCCR

}  // namespace

int CortexM::execution_priority(bool with_primask) const {
  int priority = nvic_.active_priority();
  if (basepri_ != 0) priority = std::min(priority, nvic_.group_of(as_signed(basepri_)));
  if (primask_ && with_primask) priority = std::min(priority, 0);
  return faultmask_ ? std::min(priority, -1) : priority;
}

bool CortexM::can_preempt(unsigned number, bool with_primask) const {
  return number != 0 && nvic_.group_of(nvic_.priority_of(number)) < execution_priority(with_primask);
}

void CortexM::set_pending(unsigned number) {
  if (Nvic::contains(nvic_.pending, number)) return;
  nvic_.pending |= Nvic::only(number);
  event_ |= bit(system_.scr, event_on_pending_bit);
  look_up();
}

void CortexM::set_interrupt_line(unsigned number, bool high) {
  number += first_interrupt;
  if (high == Nvic::contains(nvic_.lines, number)) return;
  nvic_.lines ^= Nvic::only(number);
  if (high) set_pending(number);
}

void CortexM::receive_event() {
  event_ = true;
  if (sleeping()) look_up();
}

bool CortexM::should_wake() {
  if (waits_for_event_ && std::exchange(event_, false)) return true;
  // PRIMASK keeps an interrupt from ending WFE, but not WFI.
  return can_preempt(nvic_.next_pending(), waits_for_event_);
}

void CortexM::sleep_changed() {
  sys_tick_.set_core_clock({.hertz = sleeping() && options_.sys_tick_stops_in_sleep ? 0 : frequency_});
}

bool CortexM::take_interrupt() {
  if (nvic_.pending == 0) return false;
  const unsigned number = nvic_.next_pending();
  if (!can_preempt(number)) return false;
  enter_exception(number);
  return true;
}

void CortexM::lock_up() {
  throw Violation("the core locked up: it faulted where it could take no HardFault");
}

void CortexM::take_fault(Fault fault) {
  system_.cfsr |= fault.status;
  unsigned number = fault.exception;
  const bool enabled = number == sv_call || (number != hard_fault && bit(system_.fault_enables, number + 12));
  if (number != hard_fault && (!enabled || !can_preempt(number))) {
    system_.hfsr |= status::forced;
    number = hard_fault;
  }
  if (!can_preempt(number)) lock_up();
  enter_exception(number);
}

void CortexM::enter_exception(unsigned number) {
  const uint32_t code =
      0xffffffe1 | flag(!float_context_active_, 4) | flag(exception_ == 0, 3) | flag(on_process_stack_, 2);
  const FaultRecord cause = last_fault();
  try {
    push_frame();
  } catch (const Fault& fault) {
    // The frame is lost. The fault that this causes is taken in place of the exception, which stays pending.
    const bool forbidden = fault.exception == mem_manage;
    system_.cfsr |= forbidden ? status::stacking_forbidden : status::stacking_error;
    if (number >= hard_fault && number <= usage_fault) record_fault(cause.what);
    if (number == sv_call) set_pending(sv_call);
    const bool handled = bit(system_.fault_enables, fault.exception + 12) && can_preempt(fault.exception);
    if (number > hard_fault) number = handled ? fault.exception : hard_fault;
    if (!handled) system_.hfsr |= status::forced;
  }
  r_[lr] = code;
  activate(number);
  cycles_ += is_v6m() ? 15 : 12;
}

void CortexM::push_frame() {
  const bool padded = bit(r_[sp], 2) && (bit(system_.ccr, 9) || float_context_active_);
  r_[sp] -= (float_context_active_ ? float_frame_size : basic_frame_size) + (padded ? 4 : 0);
  const uint32_t frame = r_[sp];
  for (unsigned i = 0; i < stacked_registers.size(); ++i)
    store<uint32_t>(frame + (4 * i), r_[stacked_registers[i]]);
  store<uint32_t>(frame + 0x18, next_pc_);
  store<uint32_t>(frame + 0x1c, xpsr() | flag(padded, 9));
  if (!float_context_active_) return;
  if (bit(system_.fpccr, lazy_enable_bit)) {
    system_.fpcar = frame + basic_frame_size;
    set_bit(system_.fpccr, lazy_active_bit, true);
  } else {
    store_float_context(frame + basic_frame_size);
  }
}

void CortexM::activate(unsigned number) {
  const std::optional<uint32_t> handler = bus_.read(vector_table_ + (4 * number), 4, Access::read);
  if (!handler)
    throw Violation("an exception was taken with VTOR at " + hex(vector_table_) + ", where nothing answers");
  select_stack(false);
  exception_ = number;
  nvic_.pending &= ~Nvic::only(number);
  nvic_.active |= Nvic::only(number);
  it_state_ = 0;
  float_context_active_ = exclusive_ = false;
  event_ = true;
  thumb_ = bit(*handler, 0);
  next_pc_ = *handler & ~1U;
  if (unprivileged_ || number <= hard_fault) mode_changed();
}

void CortexM::branch_unusually(uint32_t target, bool may_return) {
  if (may_return && exception_ != 0 && target >= 0xf0000000)
    exception_return_ = target;
  else
    thumb_ = bit(target, 0);
  stop_ = 0;
}

void CortexM::return_from_exception(uint32_t code) {
  const unsigned returning = exception_;
  nvic_.active &= ~Nvic::only(returning);
  if (Nvic::contains(nvic_.lines, returning)) set_pending(returning);
  const bool was_masked = faultmask_;
  if (returning != nmi) faultmask_ = false;
  const bool to_thread = bit(code, 3);
  try {
    const uint32_t form = is_m4() ? code | flag(true, 4) : code;
    const bool well_formed = form == 0xfffffff1 || form == 0xfffffff9 || form == 0xfffffffd;
    const bool nesting_fits = to_thread ? nvic_.active == 0 || bit(system_.ccr, 0) : nvic_.active != 0;
    if (!well_formed || !nesting_fits)
      raise(usage_fault, status::invalid_return, "an exception return with the invalid code " + hex(code));
    pop_frame(code);
  } catch (const Fault& fault) {
    // The handler is entered as if by tail-chaining, with the old frame still in place.
    if (fault.exception == usage_fault) system_.cfsr |= fault.status;
    if (fault.exception == mem_manage) system_.cfsr |= status::unstacking_forbidden;
    if (fault.exception == bus_fault) system_.cfsr |= status::unstacking_error;
    const bool handled = bit(system_.fault_enables, fault.exception + 12) && can_preempt(fault.exception);
    if (!handled && (returning == hard_fault || !can_preempt(hard_fault))) lock_up();
    if (!handled) system_.hfsr |= status::forced;
    r_[lr] = code;
    activate(handled ? fault.exception : hard_fault);
    return;
  }
  cycles_ += is_v6m() ? 10 : 8;
  exclusive_ = false;
  event_ = true;
  if (unprivileged_ || was_masked || returning <= hard_fault) mode_changed();
  if (to_thread && bit(system_.scr, sleep_on_exit_bit)) {
    waits_for_event_ = false;
    sleep();
  }
}

void CortexM::pop_frame(uint32_t code) {
  const bool process = bit(code, 2);
  const bool has_floats = !bit(code, 4);
  const uint32_t frame = banked_stack(process);
  std::array<uint32_t, 8> words{};
  for (unsigned i = 0; i < words.size(); ++i) words[i] = load<uint32_t>(frame + (4 * i));
  if (has_floats && !bit(system_.fpccr, lazy_active_bit)) {
    for (unsigned i = 0; i < 16; ++i) s_[i] = load<uint32_t>(frame + basic_frame_size + (4 * i));
    set_fpscr(load<uint32_t>(frame + basic_frame_size + 0x40));
  }
  if (bit(code, 3) != (bits(words[7], 8, 0) == 0))
    raise(usage_fault, status::invalid_return,
          "an exception return to a frame whose xPSR is for the other mode");
  if (has_floats) set_bit(system_.fpccr, lazy_active_bit, false);
  for (unsigned i = 0; i < stacked_registers.size(); ++i) r_[stacked_registers[i]] = words[i];
  next_pc_ = words[6] & ~1U;
  set_xpsr(words[7]);
  select_stack(process);
  r_[sp] = (frame + (has_floats ? float_frame_size : basic_frame_size)) | flag(bit(words[7], 9), 2);
  float_context_active_ = has_floats;
}

}  // namespace vole::sim::arm
