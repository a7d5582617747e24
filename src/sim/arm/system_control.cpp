// The registers of the private peripheral bus: NVIC, system control block, and the cycle counter.

#include "sim/arm/cortex_m.h"

namespace vole::sim::arm {
namespace {

constexpr uint32_t dwt_ctrl = 0xe0001000, dwt_cyccnt = 0xe0001004, ictr = 0xe000e004;
constexpr uint32_t iser = 0xe000e100, icer = 0xe000e180, ispr = 0xe000e200, icpr = 0xe000e280;
constexpr uint32_t iabr = 0xe000e300, interrupt_bits_end = 0xe000e380, ipr = 0xe000e400, ipr_end = 0xe000e5f0;
constexpr uint32_t cpuid = 0xe000ed00, icsr = 0xe000ed04, vtor = 0xe000ed08, aircr = 0xe000ed0c;
constexpr uint32_t scr = 0xe000ed10, ccr = 0xe000ed14, shpr = 0xe000ed18, shcsr = 0xe000ed24;
constexpr uint32_t cfsr = 0xe000ed28, hfsr = 0xe000ed2c, mmfar = 0xe000ed34, bfar = 0xe000ed38;
constexpr uint32_t cpacr = 0xe000ed88, dhcsr = 0xe000edf0, demcr = 0xe000edfc, stir = 0xe000ef00;
constexpr uint32_t fpccr = 0xe000ef34, fpcar = 0xe000ef38, fpdscr = 0xe000ef3c;

bool is_private(uint32_t address) { return address >> 20 == 0xe00; }
bool within(uint32_t address, uint32_t first, uint32_t last) { return address >= first && address <= last; }

}  // namespace

// The exception whose priority is the byte at `address`.
std::optional<unsigned> CortexM::priority_register(uint32_t address) const {
  if (within(address, shpr, shcsr - 1)) return mem_manage + address - shpr;
  if (within(address, ipr, ipr + options_.interrupts - 1)) return first_interrupt + address - ipr;
  return std::nullopt;
}

std::optional<uint32_t> CortexM::read_private(uint32_t address, unsigned /*size*/) {
  if (!is_private(address) || !privileged()) return std::nullopt;
  return read_system(address & ~3U) >> (8 * (address % 4));
}

bool CortexM::write_private(uint32_t address, unsigned size, uint32_t value) {
  if (!is_private(address) || !privileged()) return false;
  if (size != 4 && is_v6m() && options_.strict)
    throw Violation("a " + std::to_string(size) + "-byte write to " + hex(address) +
                    ": the NVIC and system registers of ARMv6-M take only whole words");
  look_up();
  if (!within(address, shpr, shcsr - 1) && !within(address, ipr, ipr_end - 1)) {
    write_system(address & ~3U, value << (8 * (address % 4)));
    return true;
  }
  for (unsigned i = 0; i < size; ++i)
    if (const auto number = priority_register(address + i))
      nvic_.priorities[*number] = (value >> (8 * i)) & ~(0xffU >> options_.priority_bits);
  return true;
}

uint32_t CortexM::read_interrupt_bits(uint32_t address) const {
  const unsigned word = (address % 0x80) / 4;
  if (word >= max_interrupts / 32) return 0;
  Nvic::Set set = nvic_.enabled;
  if (address >= ispr) set = address >= iabr ? nvic_.active : nvic_.pending;
  return static_cast<uint32_t>(set >> (first_interrupt + (32 * word)));
}

void CortexM::write_interrupt_bits(uint32_t address, uint32_t value) {
  for (; value != 0; value &= value - 1) {
    const unsigned interrupt = (8 * (address % 0x80)) + __builtin_ctz(value);
    if (interrupt >= options_.interrupts) return;
    const unsigned number = first_interrupt + interrupt;
    switch (address & ~0x7fU) {
      case iser: nvic_.enabled |= Nvic::only(number); break;
      case icer: nvic_.enabled &= ~Nvic::only(number); break;
      case ispr: set_pending(number); break;
      case icpr:
        nvic_.pending &= ~Nvic::only(number);
        nvic_.sample_lines();
        break;
      default: break;
    }
  }
}

uint32_t CortexM::interrupt_state() const {
  const bool only_one_active = (nvic_.active & ~Nvic::only(exception_)) == 0;
  return exception_ | flag(only_one_active && !is_v6m(), 11) | (nvic_.next_pending() << 12) |
         flag(nvic_.pending >> first_interrupt != 0, 22) | flag(Nvic::contains(nvic_.pending, sys_tick), 26) |
         flag(Nvic::contains(nvic_.pending, pend_sv), 28) | flag(Nvic::contains(nvic_.pending, nmi), 31);
}

void CortexM::set_interrupt_state(uint32_t value) {
  if (bit(value, 25)) nvic_.pending &= ~Nvic::only(sys_tick);
  if (bit(value, 26)) set_pending(sys_tick);
  if (bit(value, 27)) nvic_.pending &= ~Nvic::only(pend_sv);
  if (bit(value, 28)) set_pending(pend_sv);
  if (bit(value, 31)) set_pending(nmi);
}

uint32_t CortexM::cycle_count() const {
  const bool counting = bit(system_.dwt_control, 0) && bit(system_.demcr, 24);
  return system_.cycle_offset + (counting ? static_cast<uint32_t>(cycles_) : 0);
}

uint32_t CortexM::read_system(uint32_t address) {
  if (within(address, SysTick::first_register, SysTick::last_register)) return sys_tick_.read(address);
  if (within(address, Mpu::first_register, Mpu::last_register))
    return options_.has_mpu ? mpu_.read(address) : 0;
  if (within(address, iser, interrupt_bits_end - 1)) return read_interrupt_bits(address);
  if (within(address, shpr, shcsr - 1) || within(address, ipr, ipr_end - 1)) {
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; ++i)
      if (const auto number = priority_register(address + i))
        word |= uint32_t{nvic_.priorities[*number]} << (8 * i);
    return word;
  }
  switch (address) {
    case cpuid: return options_.cpuid;
    case icsr: return interrupt_state();
    case vtor: return vector_table_;
    case aircr: return 0xfa050000 | (nvic_.priority_group << 8);
    case scr: return system_.scr;
    case ccr: return system_.ccr;
    case dhcsr: return 0;  // Firmware sees no debugger.
    default: break;
  }
  const std::optional<uint32_t> value = is_v6m() ? std::nullopt : read_v7_system(address);
  if (!value) bus_.report_unmodelled(address);
  return value.value_or(0);
}

std::optional<uint32_t> CortexM::read_v7_system(uint32_t address) {
  const auto active = [this](unsigned number, unsigned index) {
    return flag(Nvic::contains(nvic_.active, number), index);
  };
  switch (address) {
    case dwt_ctrl: return system_.dwt_control;
    case dwt_cyccnt: return cycle_count();
    case ictr: return (options_.interrupts - 1) / 32;
    case shcsr:
      return system_.fault_enables | active(mem_manage, 0) | active(bus_fault, 1) | active(usage_fault, 3) |
             active(sv_call, 7) | active(pend_sv, 10) | active(sys_tick, 11);
    case cfsr: return system_.cfsr;
    case hfsr: return system_.hfsr;
    case mmfar: return system_.mmfar;
    case bfar: return system_.bfar;
    case cpacr: return system_.cpacr;
    case demcr: return system_.demcr;
    case fpccr: return system_.fpccr;
    case fpcar: return system_.fpcar;
    case fpdscr: return system_.fpdscr;
    default: return std::nullopt;
  }
}

void CortexM::write_system(uint32_t address, uint32_t value) {
  if (within(address, SysTick::first_register, SysTick::last_register)) {
    sys_tick_.write(address, value);
  } else if (within(address, Mpu::first_register, Mpu::last_register)) {
    if (options_.has_mpu) mpu_.write(address, value);
    forget_pages();
  } else if (within(address, iser, interrupt_bits_end - 1)) {
    write_interrupt_bits(address, value);
  } else if (address == icsr) {
    set_interrupt_state(value);
  } else if (address == vtor) {
    vector_table_ = value & (is_v6m() ? ~0xffU : ~0x7fU);
  } else if (address == aircr) {
    if (value >> 16 != 0x05fa) return;
    if (!is_v6m()) nvic_.priority_group = bits(value, 10, 8);
    if (bit(value, 2)) bus_.request_reset();
  } else if (address == scr) {
    system_.scr = value & 0x16;
  } else if (address == ccr) {
    if (!is_v6m()) system_.ccr = value & 0x31b;
  } else if (is_v6m() || !write_v7_system(address, value)) {
    bus_.report_unmodelled(address);
  }
}

bool CortexM::write_v7_system(uint32_t address, uint32_t value) {
  const uint32_t count = address == dwt_cyccnt ? value : cycle_count();
  switch (address) {
    case dwt_ctrl: system_.dwt_control = value & 1; break;
    case dwt_cyccnt: break;
    case demcr: system_.demcr = value; break;
    case shcsr: system_.fault_enables = value & 0x70000; break;
    case cfsr: system_.cfsr &= ~value; break;
    case hfsr: system_.hfsr &= ~value; break;
    case mmfar: system_.mmfar = value; break;
    case bfar: system_.bfar = value; break;
    case cpacr: system_.cpacr = is_m4() ? value & 0xf00000 : 0; break;
    case fpccr: system_.fpccr = value & 0xc0000001; break;
    case fpcar: system_.fpcar = value & ~7U; break;
    case fpdscr: system_.fpdscr = value & 0x07c00000; break;
    case stir:
      if (bits(value, 8, 0) < options_.interrupts) set_pending(first_interrupt + bits(value, 8, 0));
      break;
    default: return false;
  }
  system_.cycle_offset += count - cycle_count();
  return true;
}

}  // namespace vole::sim::arm
