#include "sim/arm/sys_tick.h"

#include <utility>

#include "sim/core/bits.h"

namespace vole::sim::arm {
namespace {

constexpr uint32_t control_register = 0xe000e010, reload_register = 0xe000e014, value_register = 0xe000e018;
constexpr unsigned enable_bit = 0, interrupt_bit = 1, core_clock_bit = 2;

}  // namespace

SysTick::SysTick(Scheduler& scheduler, std::function<void()> interrupt)
    : interrupt_(std::move(interrupt)), ticks_(scheduler), timer_(scheduler, [this] {
        catch_up();
        plan();
      }) {}

void SysTick::reset() {
  control_ = reload_ = value_ = 0;
  reached_zero_ = false;
  plan();
  seen_ = ticks_.count();
}

void SysTick::catch_up() {
  const uint64_t elapsed = ticks_.count() - seen_;
  seen_ += elapsed;
  const uint64_t to_zero = value_ != 0 ? value_ : uint64_t{reload_} + 1;
  if (elapsed == 0 || (value_ == 0 && reload_ == 0)) return;
  if (elapsed < to_zero) {
    value_ = to_zero - elapsed;
    return;
  }
  const uint64_t past_zero = (elapsed - to_zero) % (reload_ + 1);
  value_ = past_zero == 0 ? 0 : reload_ + 1 - past_zero;
  reached_zero_ = true;
  if (bit(control_, interrupt_bit)) interrupt_();
}

void SysTick::plan() {
  const Rate source = bit(control_, core_clock_bit) || !has_reference_ ? core_clock_ : reference_clock_;
  ticks_.set_rate(bit(control_, enable_bit) ? source : Rate{});
  const bool interrupts = bit(control_, interrupt_bit) && (value_ != 0 || reload_ != 0);
  timer_.fire_at(interrupts ? ticks_.time_of(seen_ + (value_ != 0 ? value_ : reload_ + 1)) : never);
}

uint32_t SysTick::read(uint32_t address) {
  catch_up();
  plan();
  switch (address) {
    case control_register:
      return control_ | flag(!has_reference_, core_clock_bit) | flag(std::exchange(reached_zero_, false), 16);
    case reload_register: return reload_;
    case value_register: return value_;
    default: return flag(!has_reference_, 31) | flag(true, 30);  // CALIB: no exact ten milliseconds.
  }
}

void SysTick::write(uint32_t address, uint32_t value) {
  catch_up();
  if (address == control_register) control_ = value & 7;
  if (address == reload_register) reload_ = value & low_mask(24);
  if (address == value_register) {
    value_ = 0;
    reached_zero_ = false;
  }
  plan();
}

void SysTick::set_core_clock(Rate rate) {
  catch_up();
  core_clock_ = rate;
  plan();
}

void SysTick::set_reference_clock(Rate rate) {
  catch_up();
  has_reference_ = true;
  reference_clock_ = rate;
  plan();
}

}  // namespace vole::sim::arm
