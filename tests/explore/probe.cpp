#include "probe.h"

#include <utility>

namespace vole::explore {

Probe::Probe(sim::Machine& machine) : Device(machine, probe_address, 0x40, {{0, 0x3C}}) {}

uint32_t Probe::read(uint32_t offset) {
  switch (static_cast<Register>(offset)) {
    case Register::scenario: return scenario;
    case Register::variant: return variant;
    case Register::requests:
      set_line(*scheduler_.running(), false);
      return scheduler_.running() == machine_.cores().front() ? std::exchange(requests_, 0) : 0;
    case Register::core_request: return std::exchange(core_request_, 0);
    default: throw sim::Violation("a read of the probe's register " + sim::hex(offset));
  }
}

void Probe::write(uint32_t offset, uint32_t value) {
  switch (static_cast<Register>(offset)) {
    case Register::print: text += static_cast<char>(value); break;
    case Register::declare: scenarios.push_back({.name = std::exchange(text, {}), .variants = value}); break;
    case Register::ready: enter(Stage::setting_up); break;
    case Register::open:
      window = value;
      for (unsigned i = 0; i < most_intrusions; ++i) sim::set_bit(waiting_, i, contexts_of(value, i) != 0);
      enter(Stage::open);
      break;
    case Register::close: enter(Stage::closed); break;
    case Register::pass: enter(Stage::passed); break;
    case Register::retry: sim::set_bit(waiting_, value, true); break;
    case Register::drive_low: machine_.pins.set_from_outside(value, 0); break;
    case Register::drive_high: machine_.pins.set_from_outside(value, sim::supply_volts); break;
    case Register::type: machine_.console.add_input(static_cast<char>(value)); break;
    default: throw sim::Violation("a write to the probe's register " + sim::hex(offset));
  }
}

void Probe::request(unsigned intrusion, uint32_t context) {
  const bool remote = context == on_other_core;
  sim::set_bit(waiting_, intrusion, false);
  other_core_taken_ |= remote;
  (remote ? core_request_ : requests_) |= context << (intrusion * context_bits);
  set_line(*machine_.cores()[remote ? 1 : 0], true);
}

// Core 1 runs one intrusion at most, since the first might wait for the second.
uint32_t Probe::contexts(unsigned intrusion) const {
  if (!is_waiting(intrusion)) return 0;
  return contexts_of(window, intrusion) & ~(other_core_taken_ ? on_other_core : 0);
}

void Probe::enter(Stage next) {
  stage = next;
  scheduler_.end_slice();
}

void Probe::set_line(sim::Core& core, bool high) {
  const bool is_arm = core.architecture() == sim::Architecture::arm;
  core.set_interrupt_line(is_arm ? arm_probe_interrupt : riscv_probe_interrupt, high);
}

}  // namespace vole::explore
