// Single-cycle I/O (2.3.1): pins, the FIFOs between the cores, spinlocks, and each core's divider.

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

constexpr uint32_t cpuid = 0, gpio_in = 4, gpio_hi_in = 8, gpio_out = 0x10, gpio_oe = 0x20,
                   gpio_oe_xor = 0x2c;
constexpr uint32_t fifo_st = 0x50, fifo_wr = 0x54, fifo_rd = 0x58, spinlock_st = 0x5c;
constexpr uint32_t udividend = 0x60, sdividend = 0x68;
constexpr uint32_t quotient = 0x70, remainder = 0x74, div_csr = 0x78, spinlock0 = 0x100, spinlock31 = 0x17c;
constexpr unsigned fifo_interrupt = 15;

class Divider {
 public:
  uint32_t read(uint32_t offset, const Core& core) {
    const bool ready = core.time() >= ready_at_;
    if (offset == div_csr) return flag(ready, 0) | flag(dirty_, 1);
    if (offset < quotient) return bit(offset, 2) ? divisor_ : dividend_;
    if (!ready) throw Violation("the SIO divider's result is read before its 8 cycles have passed");
    if (offset == remainder) return remainder_;
    dirty_ = false;
    return quotient_;
  }

  void write(uint32_t offset, uint32_t value, const Core& core) {
    if (offset == div_csr) return;
    dirty_ = true;
    if (offset >= quotient) {
      (offset == quotient ? quotient_ : remainder_) = value;
      ready_at_ = 0;
      return;
    }
    (bit(offset, 2) ? divisor_ : dividend_) = value;
    ready_at_ = core.time() + (8 * core.period());
    const bool is_signed = offset >= sdividend;
    const int64_t a = is_signed ? int64_t{as_signed(dividend_)} : int64_t{dividend_};
    const int64_t b = is_signed ? int64_t{as_signed(divisor_)} : int64_t{divisor_};
    const int64_t by_zero = a < 0 ? 1 : -1;
    quotient_ = b == 0 ? by_zero : a / b;
    remainder_ = b == 0 ? a : a % b;
  }

 private:
  uint32_t dividend_ = 0, divisor_ = 0, quotient_ = 0, remainder_ = 0;
  bool dirty_ = false;
  Time ready_at_ = 0;
};

class Sio final : public Device {
 public:
  explicit Sio(Chip& chip)
      : Device(chip, 0xd0000000, 0x180,
               {{cpuid, gpio_hi_in}, {gpio_out, gpio_oe_xor}, {fifo_st, div_csr}, {spinlock0, spinlock31}}),
        chip_(chip) {
    chip.mailboxes.changed = [this] { update_interrupts(); };
  }

  uint32_t read(uint32_t offset) override {
    const unsigned core = chip_.running_core();
    auto& fifos = chip_.mailboxes.to_core;
    if (offset >= spinlock0) {
      const uint32_t lock = 1U << ((offset - spinlock0) / 4);
      return lock & ~std::exchange(at(spinlock_st), at(spinlock_st) | lock);
    }
    if (offset >= udividend) return dividers_[core].read(offset, chip_.core(core));
    switch (offset) {
      case cpuid: return core;
      case gpio_in: return chip_.mux->inputs();
      case gpio_hi_in: return flag(true, 1);  // Chip select is high: nobody presses BOOTSEL.
      case fifo_st:
        return flag(!fifos[core].empty(), 0) | flag(!fifos[1 - core].full(), 1) | fifo_errors_[core];
      case fifo_rd: {
        fifo_errors_[core] |= flag(fifos[core].empty(), 3);
        const uint32_t word = fifos[core].pop();
        update_interrupts();
        return word;
      }
      default: return at(offset);
    }
  }

  void write(uint32_t offset, uint32_t value) override {
    const unsigned core = chip_.running_core();
    if (offset >= spinlock0) {
      set_bit(at(spinlock_st), (offset - spinlock0) / 4, false);
    } else if (offset >= udividend) {
      dividers_[core].write(offset, value, chip_.core(core));
    } else if (offset >= fifo_st) {
      if (offset == fifo_st) fifo_errors_[core] = 0;
      if (offset == fifo_wr) fifo_errors_[core] |= flag(!chip_.mailboxes.to_core[1 - core].push(value), 2);
      update_interrupts();
    } else if (offset >= gpio_out) {
      uint32_t& target = at(offset & ~0xfU);
      const std::array results{value, target | value, target & ~value, target ^ value};
      target = results[bits(offset, 3, 2)] & low_mask(gpio_count);
      chip_.mux->set_outputs(Function::sio, at(gpio_out), at(gpio_oe));
    }
  }

 private:
  void update_interrupts() {
    for (unsigned core = 0; core < 2; ++core)
      chip_.set_interrupt(fifo_interrupt + core,
                          !chip_.mailboxes.to_core[core].empty() || fifo_errors_[core] != 0);
  }

  void on_reset() override {
    chip_.mailboxes.to_core = {};
    dividers_ = {};
    fifo_errors_ = {};
    chip_.mux->set_outputs(Function::sio, 0, 0);
    update_interrupts();
  }

  Chip& chip_;
  std::array<Divider, 2> dividers_;
  std::array<uint32_t, 2> fifo_errors_{};
};

}  // namespace

void add_sio(Chip& chip) { chip.add<Sio>(chip); }

}  // namespace vole::sim::rp2040
