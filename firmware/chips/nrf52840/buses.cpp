// I2C by TWIM, and SPI by SPIM. Those of one number are the same hardware, so configuring one ends the other.
#include <registers/interrupts.h>
#include <registers/spim.h>
#include <registers/twim.h>

#include "drivers/i2c.h"
#include "drivers/spi.h"

namespace vole {
namespace {

using namespace nrf52840;
namespace Twim = nrf::Twim;
namespace Spim = nrf::Spim;

Twim::Block twim(uint8_t bus) { return bus == 0 ? nrf::twim0 : nrf::twim1; }
Spim::Block spim(uint8_t bus) { return bus == 0 ? nrf::spim0 : bus == 1 ? nrf::spim1 : nrf::spim2; }

template <uint8_t bus>
void on_i2c_interrupt() {
  if (!twim(bus).enable().is(Twim::Enable::Enable::enabled)) return;
  silence(twim(bus));
  i2c_buses[bus].gate.slot.wake();
}

template <uint8_t bus>
void on_spi_interrupt() {
  if (!spim(bus).enable().is(Spim::Enable::Enable::enabled)) return;
  silence(spim(bus));
  spi_buses[bus].gate.slot.wake();
}

// TWIM cannot go on with another buffer without a new start, so what DMA cannot use is copied whole: first
// the bytes to send, then those received.
constexpr size_t copy_size = 128;
uint8_t copies[chip::i2c_count][copy_size];

size_t bytes_to_copy(const uint8_t* data, size_t size) {
  return chip::dma_reaches(data) && stays_in_place(data) ? 0 : size;
}

uint8_t* landing_place(const I2cTransfer& transfer) {
  if (transfer.in.size != 0 && bytes_to_copy(transfer.in.data, transfer.in.size) == 0)
    return transfer.in.data;
  return copies[transfer.bus] + copy_size - transfer.in.size;
}

Error outcome(const I2cTransfer& transfer) {
  const Twim::Block i2c = twim(transfer.bus);
  const uint32_t source = i2c.errorsrc().read();
  if ((source & Twim::Errorsrc::Anack::mask) != 0) return Error::no_device;
  if ((source & Twim::Errorsrc::Dnack::mask) != 0) return Error::refused;
  // A stop that another device made ends the transfer early, with no error shown.
  const bool whole = (transfer.out.size == 0 || i2c.txd().amount().read() == transfer.out.size) &&
                     (transfer.in.size == 0 || i2c.rxd().amount().read() == transfer.in.size);
  return source == 0 && whole ? Error::none : Error::bus_fault;
}

}  // namespace

bool chip::dma_reaches(const void* address) { return address_of(address) >> 28 == 2; }

Error chip::configure_i2c(uint8_t bus, const I2cConfig& config) {
  using Rate = Twim::Frequency::Frequency;
  if (config.frequency < 100'000) return Error::invalid_setting;
  // Erratum 219: at 400 kHz the clock's low time is too short, so this is 390 kHz.
  constexpr Rate::Self fast{0x06200000};
  const Twim::Block i2c = twim(bus);
  i2c.enable().write();
  spi_buses[bus].frequency = 0;
  make_open_drain(config.scl.number);
  make_open_drain(config.sda.number);
  i2c.psel().scl().write_word(config.scl.number);
  i2c.psel().sda().write_word(config.sda.number);
  i2c.frequency().write(config.frequency >= 400'000   ? fast
                        : config.frequency >= 250'000 ? Rate::k250
                                                      : Rate::k100);
  i2c.enable().write(Twim::Enable::Enable::enabled);
  vole_claim_interrupt(interrupt_of(nrf::twim0.address), on_i2c_interrupt<0>);
  vole_claim_interrupt(interrupt_of(nrf::twim1.address), on_i2c_interrupt<1>);
  vole_enable_interrupt(interrupt_of(i2c.address));
  return Error::none;
}

void chip::begin_i2c(I2cTransfer& transfer) {
  const Bytes out = transfer.out;
  const Buffer in = transfer.in;
  const size_t copied = bytes_to_copy(out.data, out.size);
  if ((out.size | in.size) > UINT16_MAX || copied + bytes_to_copy(in.data, in.size) > copy_size) {
    transfer.error = Error::too_long;
    return;
  }
  if (copied != 0) __builtin_memcpy(copies[transfer.bus], out.data, copied);
  const Twim::Block i2c = twim(transfer.bus);
  i2c.address_().write_word(transfer.address);
  i2c.txd().ptr().write_word(address_of(copied == out.size ? copies[transfer.bus] : out.data));
  i2c.txd().maxcnt().write_word(out.size);
  i2c.rxd().ptr().write_word(address_of(landing_place(transfer)));
  i2c.rxd().maxcnt().write_word(in.size);
  i2c.shorts().write(Twim::Shorts::LasttxStop{in.size == 0}, Twim::Shorts::LasttxStartrx{in.size != 0},
                     Twim::Shorts::LastrxStop{1});
  i2c.errorsrc().write_word(i2c.errorsrc().read());
  clear_event(i2c.events_error());
  clear_event(i2c.events_stopped());
  asm volatile("" ::: "memory");
  if (out.size != 0) {
    trigger(i2c.tasks_starttx());
  } else {
    trigger(i2c.tasks_startrx());
  }
}

bool chip::advance_i2c(I2cTransfer& transfer) {
  const Twim::Block i2c = twim(transfer.bus);
  if (!take_event(i2c.events_stopped())) {
    // After an error it holds the bus until it is told to stop.
    if (take_event(i2c.events_error())) {
      trigger(i2c.tasks_resume());
      trigger(i2c.tasks_stop());
      ++transfer.progress;
    }
    return false;
  }
  asm volatile("" ::: "memory");
  transfer.error = outcome(transfer);
  const uint8_t* received = landing_place(transfer);
  if (transfer.error == Error::bus_fault) {
    transfer.abort();
  } else if (transfer.error == Error::none && received != transfer.in.data) {
    __builtin_memcpy(transfer.in.data, received, transfer.in.size);
  }
  return true;
}

void chip::arm_i2c(const I2cTransfer& transfer) {
  twim(transfer.bus).intenset().write(Twim::Intenset::Stopped{1}, Twim::Intenset::Error{1});
}

// A stop follows within two bytes, unless the bus is idle or stuck.
void chip::stop_i2c(uint8_t bus) {
  const Twim::Block i2c = twim(bus);
  silence(i2c);
  trigger(i2c.tasks_resume());
  trigger(i2c.tasks_stop());
  const Duration deadline = deadline_after(microseconds(300));
  while (i2c.events_stopped().read() == 0 && now() < deadline) {
  }
  i2c.enable().write();
}

Error chip::configure_spi(uint8_t bus, const SpiConfig& config) {
  // From 8 MHz down by halves.
  uint32_t frequency = 8'000'000;
  uint32_t setting = Spim::Frequency::Frequency::m8.value;
  for (; frequency > config.frequency && frequency > 125'000; frequency /= 2) setting /= 2;
  if (frequency > config.frequency) return Error::invalid_setting;
  const Spim::Block spi = spim(bus);
  spi.enable().write();
  if (bus < i2c_count) i2c_buses[bus].config.frequency = 0;
  spi_buses[bus].frequency = frequency;
  config.sck.set(config.mode >= 2);
  config.sck.configure(PinMode::output);
  config.sdo.low();
  config.sdo.configure(PinMode::output);
  config.sdi.configure(PinMode::input);
  spi.psel().sck().write_word(select_pin(config.sck.number));
  spi.psel().mosi().write_word(select_pin(config.sdo.number));
  spi.psel().miso().write_word(select_pin(config.sdi.number));
  spi.frequency().write_word(setting);
  spi.config().write(Spim::Config::Order{config.lsb_first}, Spim::Config::Cpha{config.mode % 2U},
                     Spim::Config::Cpol{config.mode / 2U});
  spi.shorts().write();
  spi.enable().write(Spim::Enable::Enable::enabled);
  vole_claim_interrupt(interrupt_of(nrf::spim0.address), on_spi_interrupt<0>);
  vole_claim_interrupt(interrupt_of(nrf::spim1.address), on_spi_interrupt<1>);
  vole_claim_interrupt(interrupt_of(nrf::spim2.address), on_spi_interrupt<2>);
  vole_enable_interrupt(interrupt_of(spi.address));
  return Error::none;
}

// With nothing to send it sends ORC, which is zero. Even an unused pointer must be to RAM.
void chip::start_spi(uint8_t bus, const uint8_t* out, uint8_t* in, size_t count) {
  const Spim::Block spi = spim(bus);
  spi.txd().ptr().write_word(address_of(out ? out : in));
  spi.txd().maxcnt().write_word(out ? count : 0);
  spi.rxd().ptr().write_word(address_of(in ? in : out));
  spi.rxd().maxcnt().write_word(in ? count : 0);
  clear_event(spi.events_end());
  trigger(spi.tasks_start());
}

bool chip::spi_ended(uint8_t bus) { return spim(bus).events_end().read() != 0; }

uint8_t chip::exchange_spi_byte(uint8_t bus, uint8_t byte) {
  static uint8_t under_way[spi_count];
  under_way[bus] = byte;
  asm volatile("" ::: "memory");
  [[clang::always_inline]] start_spi(bus, &under_way[bus], &under_way[bus], 1);
  while (spim(bus).events_end().read() == 0) {
  }
  asm volatile("" ::: "memory");
  return under_way[bus];
}

void chip::arm_spi(uint8_t bus) { spim(bus).intenset().write(Spim::Intenset::End{1}); }

void chip::stop_spi(uint8_t bus) {
  const Spim::Block spi = spim(bus);
  silence(spi);
  clear_event(spi.events_stopped());
  trigger(spi.tasks_stop());
  while (!spi_ended(bus) && !take_event(spi.events_stopped())) {
  }
}

}  // namespace vole
