#include "sim/rp2040/chip.h"

#include "sim/machines.h"
#include "sim/rp2040/boot_rom.h"

namespace vole::sim::rp2040 {
namespace {

constexpr arm::Options cortex_m0_plus{.cpuid = 0x410cc601, .strict = true};
constexpr uint32_t alias_bits = 0x3000;

// Most peripherals have three more copies of their registers, which toggle, set and clear bits (2.1.2).
bool has_atomic_aliases(uint32_t address) {
  return address >> 28 == 4 || address >> 28 == 5 || address >> 24 == 0x14;
}

}  // namespace

Chip::Chip(const Options& options)
    : Machine(options, gpio_count, RegisterIndex("rp2040", {})),
      flash(scheduler, map_flash(), [this] { forget_pages(); }),
      core0_(*this, scheduler, cortex_m0_plus),
      core1_(*this, scheduler, cortex_m0_plus) {
  cores_ = {&core0_, &core1_};
  map(sram_base, allocate(sram_size, Fill::noise), true);
  map(0x50100000, allocate(4096, Fill::noise), true);  // USB's buffers
  const std::span<uint8_t> rom = allocate(BootRom::size, Fill::zeros);
  map(0, rom, false);
  rom_ = std::make_unique<BootRom>(*this, rom);

  add_clocks_and_resets(*this);
  add_timers(*this);
  add_gpio(*this);
  add_sio(*this);
  add_uarts_and_spis(*this);
  add_i2cs(*this);
  add_pwm_and_adc(*this);
  add_dma(*this);
  add_flash_interface(*this);
  attach(Block::busctrl, add_passive(0x40030000, 0x1000, {{0, 0}}));
  attach(Block::syscfg, add_passive(0x40004000, 0x1000, {}));
  attach(Block::rtc, add_passive(0x4005c000, 0x1000, {}));
  // USB is as it is with no cable: its settings stay as written, and nothing ever happens.
  attach(Block::usb, add_passive(0x50110000, 0x4c, {{0, 0x48}}));
  add_passive(0x50110050, 0x4c, {{0, 0x48}});
  // The SDK's start-up powers USB's transceiver down through SIE_CTRL while the block is still in reset.
  add_passive(0x5011004c, 4, {{0, 0}});
  attach(Block::pio0, add_passive(0x50200000, 0x1000, {}));
  attach(Block::pio1, add_passive(0x50300000, 0x1000, {}));
}

Chip::~Chip() = default;

// Four windows that differ only in how they use the cache, in each of which the flash repeats.
std::span<uint8_t> Chip::map_flash() {
  const std::span<uint8_t> bytes = allocate(flash_size, Fill::erased);
  for (uint32_t window = 0; window < 4; ++window) map(flash_base + (window << 24), bytes, false);
  return bytes;
}

void Chip::load(const image::Image& image) {
  rom_->accept(image);
  Machine::load(image);
}

void Chip::boot() {
  held_blocks_ = ~0U;
  clocks = {};
  reset_devices();
  restart_core(1);
  restart_core(0);
}

void Chip::restart_core(unsigned index) {
  core(index).reset();
  index == 0 ? rom_->boot() : rom_->wait_for_launch();
}

// On this chip SYSRESETREQ resets only the core that asks. The watchdog resets the rest.
void Chip::request_reset() {
  after_instruction([this, index = running_core()] { restart_core(index); });
}

bool Chip::waits_for_usb_host() {
  constexpr uint32_t sie_ctrl = 0x5011004c;
  constexpr unsigned pull_up_bit = 16;
  return bit(read_peripheral(sie_ctrl).value_or(0), pull_up_bit);
}

bool Chip::call_host(Core& core) { return rom_->call(core); }

void Chip::set_interrupt(unsigned number, bool high) {
  core0_.set_interrupt_line(number, high);
  core1_.set_interrupt_line(number, high);
}

void Chip::attach(Block block, Device& device) {
  blocks_[static_cast<unsigned>(block)] = &device;
  device.obstacle = [this, block] {
    return in_reset(block) ? "RESETS holds its block in reset" : missing_clock(block);
  };
}

const char* Chip::missing_clock(Block block) const {
  switch (block) {
    case Block::uart0:
    case Block::uart1:
    case Block::spi0:
    case Block::spi1: return clocks.peri == 0 ? "its clock, clk_peri, is stopped" : nullptr;
    case Block::adc: return clocks.adc == 0 ? "its clock, clk_adc, is stopped" : nullptr;
    case Block::rtc: return clocks.rtc == 0 ? "its clock, clk_rtc, is stopped" : nullptr;
    case Block::usb: return clocks.usb == 0 ? "its clock, clk_usb, is stopped" : nullptr;
    default: return nullptr;
  }
}

void Chip::set_held_blocks(uint32_t held) {
  const uint32_t changed = held ^ std::exchange(held_blocks_, held);
  for (unsigned i = 0; i < blocks_.size(); ++i)
    if (bit(changed, i) && blocks_[i] != nullptr) blocks_[i]->reset();
  forget_pages();
}

void Chip::set_dma_request(unsigned number, bool on) {
  if (on == dma_requested(number)) return;
  set_bit(dma_requests_, number, on);
  if (on) wake_dma();
}

const char* Chip::memory_obstacle(uint32_t address) {
  return address >> 26 == flash_base >> 26 ? xip_obstacle() : nullptr;
}

bool Chip::write_read_only(uint32_t address, unsigned /*size*/, uint32_t /*value*/) {
  throw Violation("a write to " + hex(address) + ", which is in " + (address < flash_base ? "ROM" : "flash"));
}

std::optional<uint32_t> Chip::read_peripheral(uint32_t address) {
  return Machine::read_peripheral(has_atomic_aliases(address) ? address & ~alias_bits : address);
}

bool Chip::write_peripheral(uint32_t address, unsigned size, uint32_t value) {
  // A narrow write is repeated across the whole register (2.1.4).
  if (size == 1) value = (value & 0xff) * 0x01010101;
  if (size == 2) value = (value & 0xffff) * 0x00010001;
  const unsigned alias = has_atomic_aliases(address) ? bits(address, 13, 12) : 0;
  address &= ~(3U | (alias << 12));
  if (const Device* device = alias == 0 ? nullptr : reach(address, Access::write)) {
    const uint32_t offset = address - device->base();
    const uint32_t old = device->at(offset);
    const std::array results{value, old ^ value, old | value, old & ~value};
    value = merge_bits(results[alias], value, device->clearing_bits(offset));
  }
  return Machine::write_peripheral(address, 4, value);
}

}  // namespace vole::sim::rp2040

namespace vole::sim {

std::unique_ptr<Machine> make_rp2040(const Options& options) {
  return std::make_unique<rp2040::Chip>(options);
}

}  // namespace vole::sim
