// The RP2040 on a Pico: a 12 MHz crystal and 2 MiB of flash. Section numbers are the datasheet's.
#pragma once

#include "sim/arm/cortex_m.h"
#include "sim/board/fifo.h"
#include "sim/board/machine.h"
#include "sim/board/spi_flash.h"

namespace vole::sim::rp2040 {

inline constexpr unsigned gpio_count = 30;
inline constexpr uint32_t flash_base = 0x10000000, flash_size = 2 * 1024 * 1024;
inline constexpr uint32_t sram_base = 0x20000000, sram_size = 264 * 1024;

// The bits of RESETS.RESET.
enum class Block : uint8_t {
  adc,
  busctrl,
  dma,
  i2c0,
  i2c1,
  io_bank0,
  io_qspi,
  jtag,
  pads_bank0,
  pads_qspi,
  pio0,
  pio1,
  pll_sys,
  pll_usb,
  pwm,
  rtc,
  spi0,
  spi1,
  syscfg,
  sysinfo,
  tbman,
  timer,
  uart0,
  uart1,
  usb,
  count
};

// A pin's FUNCSEL.
enum class Function : uint8_t { spi = 1, uart, i2c, pwm, sio };

// In hertz; zero for a clock that is stopped.
struct Clocks {
  uint64_t rosc = 0, xosc = 0, pll_sys = 0, pll_usb = 0;
  uint64_t ref = 0, sys = 0, peri = 0, usb = 0, adc = 0, rtc = 0;
  Rate tick;
};

// What the pins' multiplexer offers the peripherals (2.19).
class PinMux {
 public:
  virtual ~PinMux() = default;
  // After the pads' input enables and the overrides.
  virtual uint32_t inputs() const = 0;
  // The pins among `candidates` that have the function.
  virtual uint32_t pins_with(Function function, uint32_t candidates) const = 0;
  virtual void set_outputs(Function function, uint32_t levels, uint32_t enables) = 0;
};

// The pair of FIFOs between the cores (2.3.1.4), by the core that reads.
struct Mailboxes {
  std::array<Fifo<8>, 2> to_core;
  std::function<void()> changed;
};

class BootRom;

class Chip final : public Machine {
 public:
  explicit Chip(const Options& options);
  ~Chip() override;

  void load(const image::Image& image) override;
  void boot() override;
  bool call_host(Core& core) override;
  void request_reset() override;
  bool waits_for_usb_host() override;

  arm::CortexM& core(unsigned index) { return index == 0 ? core0_ : core1_; }
  unsigned running_core() const { return scheduler.running() == &core1_ ? 1 : 0; }
  void restart_core(unsigned index);
  // To both cores.
  void set_interrupt(unsigned number, bool high);

  // Makes the device subject to a bit of RESETS, and to that block's clock.
  void attach(Block block, Device& device);
  bool in_reset(Block block) const { return bit(held_blocks_, static_cast<unsigned>(block)); }
  void set_held_blocks(uint32_t held);
  const char* missing_clock(Block block) const;

  // DREQ numbers are those of table 119. Most are levels; a PWM slice's is a pulse.
  void set_dma_request(unsigned number, bool on);
  bool dma_requested(unsigned number) const { return bit(dma_requests_, number); }
  std::function<void()> wake_dma;
  std::function<void(unsigned)> pulse_dma_request;

  Clocks clocks;
  std::function<void()> update_clocks;
  PinMux* mux = nullptr;
  std::function<void()> pin_function_changed;
  Mailboxes mailboxes;
  SpiFlash flash;
  std::function<const char*()> xip_obstacle;

 private:
  const char* memory_obstacle(uint32_t address) override;
  bool write_read_only(uint32_t address, unsigned size, uint32_t value) override;
  std::optional<uint32_t> read_peripheral(uint32_t address) override;
  bool write_peripheral(uint32_t address, unsigned size, uint32_t value) override;
  std::span<uint8_t> map_flash();

  arm::CortexM core0_, core1_;
  std::unique_ptr<BootRom> rom_;
  std::array<Device*, static_cast<unsigned>(Block::count)> blocks_{};
  uint32_t held_blocks_ = 0;
  uint64_t dma_requests_ = 0;
};

void add_clocks_and_resets(Chip& chip);
void add_timers(Chip& chip);
void add_gpio(Chip& chip);
void add_sio(Chip& chip);
void add_uarts_and_spis(Chip& chip);
void add_i2cs(Chip& chip);
void add_pwm_and_adc(Chip& chip);
void add_dma(Chip& chip);
void add_flash_interface(Chip& chip);

}  // namespace vole::sim::rp2040
