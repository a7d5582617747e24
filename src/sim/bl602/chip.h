// The BL602 with a 40 MHz crystal and 2 MiB of flash, after its reference manual and the vendor's SDK. Its
// register table has no reset values, so those here are the manual's.
#pragma once

#include "image/bl602_header.h"
#include "sim/board/fifo.h"
#include "sim/board/machine.h"
#include "sim/board/spi_flash.h"
#include "sim/riscv/hart.h"

namespace vole::sim::bl602 {

inline constexpr unsigned gpio_count = 23;
inline constexpr uint32_t flash_size = 2 * 1024 * 1024;
inline constexpr uint64_t slow_hertz = 32768;

// The bits of GLB's cgen_cfg1 and swrst_cfg1.
enum class Block : uint8_t { gpip = 2, dma = 12, uart0 = 16, uart1, spi, i2c, pwm, timer };
enum class Function : uint8_t { spi = 4, i2c = 6, uart = 7, pwm = 8, gpio = 11 };

// In hertz; zero for a clock that is stopped.
struct Clocks {
  uint64_t crystal = 0, xclk = 0, fclk = 0, bclk = 0, uart = 0, spi = 0, i2c = 0;
};

// What GLB offers the other peripherals.
class Global {
 public:
  virtual ~Global() = default;
  virtual uint32_t pins_with(Function function) const = 0;
  virtual bool routes_uart_signal(unsigned signal) const = 0;
  virtual bool spi_is_master() const = 0;
  virtual uint32_t miso_pins() const = 0;
  virtual void set_pwm_output(unsigned channel, bool high) = 0;
  // Makes the device subject to its bits of cgen_cfg1 and swrst_cfg1, and to `clock` if it has one of its
  // own.
  virtual void attach(Block block, Device& device, const uint64_t* clock = nullptr) = 0;
  virtual void update_clocks() = 0;
};

class Chip final : public Machine {
 public:
  explicit Chip(const Options& options);

  void load(const image::Image& image) override;
  void boot() override;
  // Shows flash from this offset on at 0x23000000.
  void map_flash(uint32_t offset);
  void set_dma_request(unsigned number, bool on);
  bool dma_requested(unsigned number) const { return bit(dma_requests_, number); }

  riscv::Hart hart;
  std::span<uint8_t> flash_bytes;
  SpiFlash flash;
  Clocks clocks;
  Global* global = nullptr;
  std::function<void()> wake_dma;
  std::function<void()> routing_changed;

 private:
  const char* memory_obstacle(uint32_t address) override;
  bool write_read_only(uint32_t address, unsigned size, uint32_t value) override;
  uint32_t setting(uint32_t address);
  bool has_real_rom() const { return !options.boot_rom.empty(); }
  void apply(const image::bl602::BootHeader& header, uint32_t flash_offset);
  bool hand_over_as_boot2();

  uint32_t dma_requests_ = 0;
  std::optional<uint32_t> bare_entry_;  // Of an image that has no boot header.
};

// A device that starts with values that the register table does not have.
class PresetDevice : public Device {
 public:
  using Values = std::vector<std::pair<uint32_t, uint32_t>>;
  PresetDevice(Chip& chip, uint32_t base, uint32_t size, Offsets modelled, const Values& values = {})
      : Device(chip, base, size, modelled), chip_(chip) {
    for (const auto& [offset, value] : values) set_reset_value(offset, value);
  }

 protected:
  Chip& chip_;
};

void add_system(Chip& chip);
void add_serial_ports(Chip& chip);
void add_timers(Chip& chip);
void add_security_engine(Chip& chip);
void add_adc(Chip& chip);
void add_dma(Chip& chip);

}  // namespace vole::sim::bl602
