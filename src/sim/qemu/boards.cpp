// As much of four QEMU boards as the test targets use: memory, timers, a console and a way
// to exit. One ELF then runs on both, which is how the cores are checked.

#include "sim/arm/cortex_m.h"
#include "sim/board/machine.h"
#include "sim/machines.h"
#include "sim/qemu/timers.h"
#include "sim/riscv/hart.h"

namespace vole::sim {
namespace {

constexpr uint32_t kib = 1024, mib = 1024 * kib;

// QEMU's UARTs take no time, so a model is little more than where its data and status bits are.
class InstantUart : public Device {
 public:
  using Device::Device;

 protected:
  bool has_input() { return machine_.console.has_input(); }
  uint32_t take_input() { return has_input() ? machine_.console.take_input() : 0; }
  void put(uint32_t value) { machine_.console.write(value); }
};

class Pl011 final : public InstantUart {
 public:
  explicit Pl011(Machine& machine)
      : InstantUart(machine, 0x4000c000, 0x1000, {{0, 0}, {0x18, 0x18}, {0x24, 0x30}}) {}
  uint32_t read(uint32_t offset) override {
    if (offset == 0x18) return flag(true, 7) | flag(!has_input(), 4);
    return offset == 0 ? take_input() : at(offset);
  }
  void write(uint32_t offset, uint32_t value) override { offset == 0 ? put(value) : store(offset, value); }
};

class CmsdkUart final : public InstantUart {
 public:
  explicit CmsdkUart(Machine& machine) : InstantUart(machine, 0x40004000, 0x1000, {{0, 8}, {0x10, 0x10}}) {}
  uint32_t read(uint32_t offset) override {
    // A byte comes only once the status has been asked for, so that a read to start reception loses none.
    if (offset == 4) {
      received_ = has_input();
      return flag(received_, 1);
    }
    if (offset == 0 && std::exchange(received_, false)) at(0) = take_input();
    return at(offset);
  }
  void write(uint32_t offset, uint32_t value) override { offset == 0 ? put(value) : store(offset, value); }

 private:
  bool received_ = false;
};

class Nrf51Uart final : public InstantUart {
 public:
  explicit Nrf51Uart(Machine& machine)
      : InstantUart(machine, 0x40002000, 0x1000,
                    {{0, 0xc}, {rxdrdy, rxdrdy}, {txdrdy, txdrdy}, {0x500, 0x524}}) {}
  uint32_t read(uint32_t offset) override {
    if (offset == rxdrdy) return flag(has_input(), 0);
    return offset == rxd ? take_input() : at(offset);
  }
  void write(uint32_t offset, uint32_t value) override {
    store(offset, value);
    if (offset != txd) return;
    put(value);
    at(txdrdy) = 1;
  }

 private:
  static constexpr uint32_t rxdrdy = 0x108, txdrdy = 0x11c, rxd = 0x518, txd = 0x51c;
};

class ArmBoard final : public Machine {
 public:
  ArmBoard(const Options& options, const arm::Options& core)
      : Machine(options, 0), core_(*this, scheduler, core) {
    cores_.push_back(&core_);
  }
  void add_memory(uint32_t base, uint32_t size, bool writable) {
    map(base, allocate(size, Fill::zeros), writable);
  }
  void set_frequency(uint64_t hertz) { core_.set_frequency(hertz); }

  void boot() override {
    reset_devices();
    core_.reset();
    core_.start_from(0);
  }

  // Semihosting: the console's output, and exit.
  bool call_host(Core& core) override {
    constexpr uint32_t write_character = 3, write_string = 4, plain_exit = 0x18, extended_exit = 0x20;
    constexpr uint32_t application_exit = 0x20026;
    if (read(core.current_pc(), 2, Access::read) != 0xbeab) return false;
    const uint32_t operand = core.argument(1);
    const auto at = [&](uint32_t offset, unsigned size) {
      return read(operand + offset, size, Access::read).value_or(0);
    };
    switch (core.argument(0)) {
      case write_character: console.write(at(0, 1)); break;
      case write_string:
        for (uint32_t i = 0; at(i, 1) != 0; ++i) console.write(at(i, 1));
        break;
      case plain_exit: exit(operand == application_exit ? 0 : 1); break;
      case extended_exit: exit(at(0, 4) == application_exit ? as_signed(at(4, 4)) : 1); break;
      default: throw Violation("the semihosting call " + hex(core.argument(0)) + " is not modelled");
    }
    return true;
  }

 private:
  arm::CortexM core_;
};

class Virt final : public Machine {
 public:
  explicit Virt(const Options& options)
      : Machine(options, 0), hart_(*this, scheduler, {.allows_unaligned = true}) {
    cores_.push_back(&hart_);
    map(dram, allocate(576 * mib, Fill::zeros), true);
    hart_.set_frequency(125'000'000);
    hart_.set_timer_clock({.hertz = 10'000'000});
  }

  void boot() override {
    hart_.reset();
    hart_.jump(dram);
  }

  // The 16550 has byte-wide registers, so it is not a Device.
  std::optional<uint32_t> read(uint32_t address, unsigned size, Access access) override {
    if (address == uart) return console.has_input() ? console.take_input() : 0;
    if (address == uart + 5) return 0x60 | flag(console.has_input(), 0);
    if (address - uart >= 8) return Machine::read(address, size, access);
    report_unmodelled(address);
    return 0;
  }

  bool write(uint32_t address, unsigned size, uint32_t value) override {
    constexpr uint32_t finisher = 0x100000, fail = 0x3333, reset = 0x7777;
    if (address == uart)
      console.write(value);
    else if (address - uart < 8)
      report_unmodelled(address);
    else if (address == finisher)
      value == reset ? request_reset() : exit((value & 0xffff) == fail ? as_signed(value >> 16) : 0);
    else
      return Machine::write(address, size, value);
    return true;
  }

 private:
  static constexpr uint32_t dram = 0x80000000, uart = 0x10000000;
  riscv::Hart hart_;
};

}  // namespace

std::unique_ptr<Machine> make_lm3s6965evb(const Options& options) {
  auto board = std::make_unique<ArmBoard>(
      options,
      arm::Options{.profile = arm::Profile::v7m, .cpuid = 0x410fc231, .interrupts = 64, .priority_bits = 8});
  board->add_memory(0, 256 * kib, false);
  board->add_memory(0x20000000, 64 * kib, true);
  board->add<Pl011>(*board);
  add_stellaris_timer(*board);
  board->set_frequency(12'500'000);
  return board;
}

// With the memory sizes that the cortex-m0-qemu target asks QEMU for.
std::unique_ptr<Machine> make_microbit(const Options& options) {
  auto board = std::make_unique<ArmBoard>(options, arm::Options{.cpuid = 0x410cc200, .has_mpu = false});
  board->add_memory(0, 16 * mib, false);
  board->add_memory(0x20000000, 224 * mib, true);
  board->add<Nrf51Uart>(*board);
  add_nrf51_timer(*board);
  board->set_frequency(16'000'000);
  return board;
}

std::unique_ptr<Machine> make_mps2_an386(const Options& options) {
  auto board = std::make_unique<ArmBoard>(
      options, arm::Options{.profile = arm::Profile::v7em_with_fpu, .cpuid = 0x410fc240, .priority_bits = 8});
  board->add_memory(0, 4 * mib, true);
  board->add_memory(0x20000000, 4 * mib, true);
  board->add_memory(0x21000000, 16 * mib, true);
  board->add<CmsdkUart>(*board);
  add_cmsdk_timer(*board);
  board->set_frequency(25'000'000);
  return board;
}

std::unique_ptr<Machine> make_virt(const Options& options) { return std::make_unique<Virt>(options); }

}  // namespace vole::sim
