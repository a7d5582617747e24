// SPI, as the controller. A chip select is a pin like any other.
#pragma once

#include "drivers/pin.h"
#include "drivers/transfer.h"

namespace vole {

struct SpiConfig {
  uint32_t frequency = 4'000'000;  // at most
  Pin sck;
  Pin sdo;
  Pin sdi;
  uint8_t mode = 0;  // the clock's polarity in bit 1, and its phase in bit 0
  bool lsb_first = false;
};

struct SpiBus {
  Gate gate;
  uint32_t frequency = 0;  // 0 until it is configured
};

inline SpiBus spi_buses[chip::spi_count];

// Each chip provides these.
namespace chip {

// Sets the bus's frequency to what it really is, unless it fails.
Error configure_spi(uint8_t bus, const SpiConfig& config);
// Whether DMA can use this memory.
bool dma_reaches(const void* address);
// Exchanges 1 to 65,535 bytes, in memory that DMA reaches. A null `out` sends zeros; `in` may be null, or
// `out`.
void start_spi(uint8_t bus, const uint8_t* out, uint8_t* in, size_t count);
bool spi_ended(uint8_t bus);
void arm_spi(uint8_t bus);
void stop_spi(uint8_t bus);
// Spins until one byte has gone each way. Nothing else is under way.
uint8_t exchange_spi_byte(uint8_t bus, uint8_t byte);

}  // namespace chip

struct SpiTransfer : BasicSteps {
  uint8_t bus;
  Bytes out;
  Buffer in;
  uint16_t running = 0;  // how many bytes the hardware has
  bool copied = false;   // whether they arrive in the driver's buffer

  [[nodiscard]] Gate& gate() const { return spi_buses[bus].gate; }
  void begin() { error = spi_buses[bus].frequency == 0 ? Error::not_configured : Error::none; }
  bool advance();
  void arm() const { chip::arm_spi(bus); }
  void abort() const { chip::stop_spi(bus); }
  // About 15 microseconds.
  [[nodiscard]] bool brief() const { return (out.size | in.size) <= spi_buses[bus].frequency >> 19; }

  // Displays and sensors are sent a byte or two at a time, for which setting up a transfer takes far longer
  // than the bytes do. Returns false, having done nothing, if this transfer is not such a one or must wait.
  [[gnu::always_inline]] bool finish_by_hand() const {
    constexpr size_t most_bytes = 4;
    const size_t count = out.size > in.size ? out.size : in.size;
    if (count > most_bytes || count >= spi_buses[bus].frequency >> 19 || !gate().mutex.try_lock())
      return false;
    for (size_t index = 0; index != count; ++index) {
      const uint8_t byte = chip::exchange_spi_byte(bus, index < out.size ? out.data[index] : 0);
      if (index < in.size) in.data[index] = byte;
    }
    gate().mutex.unlock();
    return true;
  }

 private:
  void start_part();
};

struct Spi {
  uint8_t index;

  [[nodiscard]] Error configure(const SpiConfig& config) const;
  [[nodiscard]] uint32_t frequency() const { return spi_buses[index].frequency; }

  // Sends `out` while it fills `in`, which may be the same memory. Zeros follow an `out` that is the shorter.
  Transfer<SpiTransfer> transfer(Bytes out, Buffer in = {}) const {
    return Transfer(SpiTransfer{{}, index, out, in});
  }
};

// vole::spi<0>. A bus that the chip lacks does not compile.
template <uint8_t index>
  requires(index < chip::spi_count)
inline constexpr Spi spi{index};

}  // namespace vole
