// The core-local interruptor (mtime and msip) and the CLIC, after SiFive's E24 manual.

#include "sim/riscv/hart.h"

namespace vole::sim::riscv {
namespace {

constexpr uint32_t msip = 0x02000000, mtimecmp = 0x02004000, mtime = 0x0200bff8;
constexpr uint32_t clic = 0x02800000, clic_size = 0xc04;
enum ClicBank : uint8_t { pending_bank, enable_bank, priority_bank, config_bank };
constexpr uint32_t bank_size = 0x400;

constexpr unsigned software_interrupt = 3, timer_interrupt = 7, external_interrupt = 11;
constexpr unsigned priority_bits = 4;

}  // namespace

void Hart::set_interrupt_line(unsigned number, bool high) {
  set_bit(lines_, number, high);
  if (high) look_up();
}

void Hart::set_timer_clock(Rate rate) {
  mtime_.set_rate(rate);
  compare_timer();
}

void Hart::compare_timer() {
  const bool due = mtime_.count() >= mtimecmp_;
  set_interrupt_line(timer_interrupt, due);
  timer_.fire_at(due ? never : mtime_.time_of(mtimecmp_));
}

// The top bits of an interrupt's priority are its level, and the missing ones read as ones.
unsigned Hart::level_of(unsigned number) const {
  const unsigned level_bits = std::min(bits(clic_config_, 4, 1), priority_bits);
  return clic_priorities_[number] | (0xffU >> level_bits);
}

std::optional<unsigned> Hart::next_interrupt() const {
  if (!in_clic_mode()) {
    for (const unsigned number : {external_interrupt, software_interrupt, timer_interrupt})
      if (bit(static_cast<uint32_t>(pending()) & csr_.mie, number)) return number;
    return std::nullopt;
  }
  std::optional<unsigned> best;
  for (InterruptSet set = pending() & clic_enabled_; set != 0; set &= set - 1) {
    const auto number = static_cast<unsigned>(__builtin_ctzg(set));
    if (!best || clic_priorities_[number] >= clic_priorities_[*best]) best = number;
  }
  return best;
}

bool Hart::should_wake() {
  const std::optional<unsigned> number = next_interrupt();
  return number && (!in_clic_mode() || level_of(*number) > csr_.level);
}

bool Hart::take_interrupt() {
  if (interrupts_masked() || !should_wake()) return false;
  const unsigned number = next_interrupt().value_or(0);
  enter_trap(0x80000000 | number, 0);
  if (!in_clic_mode()) {
    if (bit(csr_.mtvec, 0)) next_pc_ += 4 * number;
    return true;
  }
  csr_.level = level_of(number);
  const bool chosen_for_vectoring = bit(clic_config_, 0) && bit(clic_priorities_[number], 8 - priority_bits);
  if (!bit(csr_.mtvec, 0) && !chosen_for_vectoring) return true;
  const std::optional<uint32_t> handler = bus_.read(csr_.mtvt + (4 * number), 4, Access::read);
  if (!handler)
    throw Violation("an interrupt was taken with mtvt at " + hex(csr_.mtvt) + ", where nothing answers");
  jump(*handler);
  return true;
}

// Reads mnxti.
uint32_t Hart::claim_next_interrupt(bool claims) {
  const std::optional<unsigned> number = next_interrupt();
  if (!in_clic_mode() || !number || level_of(*number) <= csr_.previous_level) return 0;
  if (claims) {
    csr_.level = level_of(*number);
    csr_.mcause = 0x80000000 | *number;
  }
  return csr_.mtvt + (4 * *number);
}

uint8_t Hart::read_clic(uint32_t offset) const {
  const unsigned number = offset % bank_size;
  if (number >= interrupt_count) return 0;
  switch (offset / bank_size) {
    case pending_bank: return (pending() >> number) & 1;
    case enable_bank: return (clic_enabled_ >> number) & 1;
    case priority_bank: return clic_priorities_[number] | (0xffU >> priority_bits);
    default: return number == 0 ? clic_config_ : 0;
  }
}

void Hart::write_clic(uint32_t offset, uint8_t value) {
  const unsigned number = offset % bank_size;
  if (number >= interrupt_count) return;
  switch (offset / bank_size) {
    case pending_bank:
      if (number != timer_interrupt) set_bit(set_by_software_, number, bit(value, 0));
      break;
    case enable_bank: set_bit(clic_enabled_, number, bit(value, 0)); break;
    case priority_bank: clic_priorities_[number] = value & ~(0xffU >> priority_bits); break;
    default:
      if (number == 0) clic_config_ = value & 0x1f;
      break;
  }
}

std::optional<uint32_t> Hart::read_private(uint32_t address, unsigned size) {
  if (address == msip) return static_cast<uint32_t>(set_by_software_ >> software_interrupt) & 1;
  if (address - mtimecmp < 8) return mtimecmp_ >> (8 * (address - mtimecmp));
  if (address - mtime < 8) return mtime_.count() >> (8 * (address - mtime));
  if (!options_.has_clic || address - clic >= clic_size) return std::nullopt;
  uint32_t value = 0;
  for (unsigned i = 0; i < size; ++i) value |= uint32_t{read_clic(address - clic + i)} << (8 * i);
  return value;
}

bool Hart::write_private(uint32_t address, unsigned size, uint32_t value) {
  const auto merged = [&](uint64_t old) {
    const unsigned shift = 8 * (address % 8);
    return (old & ~(uint64_t{low_mask(8 * size)} << shift)) | (uint64_t{value} << shift);
  };
  if (address == msip) {
    set_bit(set_by_software_, software_interrupt, bit(value, 0));
  } else if (address - mtimecmp < 8) {
    mtimecmp_ = merged(mtimecmp_);
    compare_timer();
  } else if (address - mtime < 8) {
    mtime_.set_count(merged(mtime_.count()));
    compare_timer();
  } else if (options_.has_clic && address - clic < clic_size) {
    for (unsigned i = 0; i < size; ++i) write_clic(address - clic + i, value >> (8 * i));
  } else {
    return false;
  }
  look_up();
  return true;
}

}  // namespace vole::sim::riscv
