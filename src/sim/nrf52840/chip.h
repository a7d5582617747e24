// The nRF52840, after its product specification.
#pragma once

#include "sim/arm/cortex_m.h"
#include "sim/board/machine.h"

namespace vole::sim::nrf52840 {

inline constexpr unsigned gpio_count = 48;
inline constexpr uint32_t ram_base = 0x20000000, ram_size = 256 * 1024;
inline constexpr uint64_t peripheral_hertz = 16'000'000;

// The bits of POWER.RESETREAS.
enum class ResetReason : uint8_t { watchdog = 1, request = 2 };

class Chip final : public Machine {
 public:
  explicit Chip(const Options& options);

  void load(const image::Image& image) override;
  void boot() override;
  void request_reset() override { reset_for(ResetReason::request); }
  void reset_for(ResetReason reason);

  // The RAM that EasyDMA is pointed at. `name` is the register, for the message if that is not RAM.
  std::span<uint8_t> dma_buffer(const std::string& name, uint32_t address, uint32_t size);
  // The pin that a PSEL register connects.
  static std::optional<unsigned> selected_pin(uint32_t psel);

  arm::CortexM core;
  uint32_t reset_reasons = 0;
  bool low_clock_requested = false;
  bool low_clock_running = false;
  // Offers an event, by its register's address, to the PPI.
  std::function<void(uint32_t)> route_event;
  // Lets a peripheral drive a pin in place of the GPIO's OUT, or gives it back.
  std::function<void(unsigned, std::optional<bool>)> take_pin;

 private:
  bool write_read_only(uint32_t address, unsigned size, uint32_t value) override;
  void fill_factory_information(std::span<uint8_t> bytes);

  Device* flash_controller_ = nullptr;
};

// The registers that all peripherals have in common: tasks, events, shortcuts and interrupt enables.
class Peripheral : public Device {
 public:
  // The peripheral's ID gives both its address and its interrupt.
  Peripheral(Chip& chip, unsigned id, Offsets modelled);

  uint32_t read(uint32_t offset) final;
  void write(uint32_t offset, uint32_t value) final;

 protected:
  static constexpr uint32_t enable = 0x500;

  virtual void run_task(uint32_t task) = 0;
  virtual uint32_t read_setting(uint32_t offset) { return at(offset); }
  virtual void write_setting(uint32_t offset, uint32_t value) { store(offset, value); }
  virtual void interrupt_enables_changed() {}
  virtual void reset_state() {}

  void signal(uint32_t event, bool to_ppi = true);
  bool has_shortcut(unsigned index) const { return bit(at(shorts), index); }
  uint32_t interrupt_enables() const { return at(inten); }
  static unsigned bit_of(uint32_t event) { return (event - first_event) / 4; }

  Chip& chip_;

 private:
  static constexpr uint32_t first_event = 0x100, last_event = 0x17c, shorts = 0x200;
  static constexpr uint32_t inten = 0x300, intenset = 0x304, intenclr = 0x308;

  void on_reset() final;
  void update_interrupt();

  unsigned id_;
  uint32_t events_ = 0;
  Timer write_buffer_;
};

void add_system(Chip& chip);
void add_timers(Chip& chip);
void add_gpio(Chip& chip);
void add_uarts(Chip& chip);
void add_serial_masters(Chip& chip);
void add_pwms_and_adc(Chip& chip);

}  // namespace vole::sim::nrf52840
