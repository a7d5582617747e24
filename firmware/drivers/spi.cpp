// DMA works in the caller's memory where it can. The rest goes through a buffer of the bus, part by part.
#include "drivers/spi.h"

namespace vole {
namespace {

constexpr size_t copy_size = 64;
uint8_t copies[chip::spi_count][copy_size];

bool serves_in_place(const uint8_t* bytes) {
  return bytes == nullptr || (chip::dma_reaches(bytes) && stays_in_place(bytes));
}

}  // namespace

Error Spi::configure(const SpiConfig& config) const {
  if (index >= chip::spi_count || config.frequency == 0 || config.mode > 3) return Error::invalid_setting;
  const auto is_valid = [](Pin pin) { return pin.exists() || pin == no_pin; };
  if (!config.sck.exists() || !is_valid(config.sdo) || !is_valid(config.sdi)) return Error::invalid_pin;
  return between_transfers(spi_buses[index].gate, [&] { return chip::configure_spi(index, config); });
}

void SpiTransfer::start_part() {
  Bytes sent = out.from(progress);
  Buffer filled = in.from(progress);
  size_t count = UINT16_MAX;
  if (sent.size != 0) count = lesser(count, sent.size);
  if (filled.size != 0) count = lesser(count, filled.size);
  copied = !serves_in_place(filled.data);
  if (copied) {
    count = lesser(count, copy_size);
    filled.data = copies[bus];
  }
  if (!serves_in_place(sent.data)) {
    count = lesser(count, copy_size);
    __builtin_memcpy(copies[bus], sent.data, count);
    sent.data = copies[bus];
  }
  running = static_cast<uint16_t>(count);
  asm volatile("" ::: "memory");
  chip::start_spi(bus, sent.data, filled.data, count);
}

bool SpiTransfer::advance() {
  if (running != 0) {
    if (!chip::spi_ended(bus)) return false;
    asm volatile("" ::: "memory");
    if (copied) __builtin_memcpy(in.data + progress, copies[bus], running);
    progress += running;
  }
  if (progress >= out.size && progress >= in.size) return true;
  start_part();
  return false;
}

}  // namespace vole
