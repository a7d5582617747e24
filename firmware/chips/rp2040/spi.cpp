// The two PL022 controllers. Each has a DMA channel that sends and one that receives, whose end is the
// transfer's.
#include "drivers/spi.h"

#include <registers/dma.h>
#include <registers/interrupts.h>
#include <registers/spi0.h>

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::Spi0;
namespace Control = rp::Dma::Ch0CtrlTrig;
using rp::dma;

constexpr uint32_t channel_stride = 0x40;
uint8_t zero = 0;
uint8_t discarded = 0;

Block registers(uint8_t bus) { return bus == 0 ? rp::spi0 : rp::spi1; }
constexpr uint32_t sending_channel(uint8_t bus) { return first_spi_channel + 2 * bus; }
constexpr uint32_t receiving_channel(uint8_t bus) { return sending_channel(bus) + 1; }
bool is_busy(uint32_t channel) {
  return dma.ch0_ctrl_trig().at(channel, channel_stride).get<Control::Busy>();
}
void disarm(uint8_t bus) { clear_alias(dma.inte1()).write_word(1U << receiving_channel(bus)); }

void on_interrupt() {
  for (uint8_t bus = 0; bus < chip::spi_count; ++bus) {
    if ((dma.ints1().read() >> receiving_channel(bus) & 1) == 0) continue;
    disarm(bus);
    spi_buses[bus].gate.slot.wake();
  }
}

// The requests of both controllers lie in the same order as the channels. A channel chained to itself has no
// chain.
[[gnu::always_inline]] inline void start_channel(uint32_t channel, uintptr_t from, bool from_moves,
                                                 uintptr_t to, bool to_moves, size_t count) {
  dma.ch0_read_addr().at(channel, channel_stride).write_word(from);
  dma.ch0_write_addr().at(channel, channel_stride).write_word(to);
  dma.ch0_trans_count().at(channel, channel_stride).write_word(count);
  dma.ch0_ctrl_trig()
      .at(channel, channel_stride)
      .write(Control::En{1}, Control::IncrRead{from_moves}, Control::IncrWrite{to_moves},
             Control::ChainTo{channel},
             Control::TreqSel{Control::TreqSel::spi0_tx.value + channel - first_spi_channel});
}

// The pins come in fours, of RX, CS, SCK and TX, for controller 0, 0, 1, 1 and so on.
bool reaches(uint8_t bus, Pin pin, uint8_t role) {
  return pin == no_pin || (pin.number % 4 == role && pin.number / 8 % 2 == bus);
}

}  // namespace

bool rp2040::spi_dma_busy() { return is_busy(receiving_channel(0)) || is_busy(receiving_channel(1)); }

Error chip::configure_spi(uint8_t bus, const SpiConfig& config) {
  if (!reaches(bus, config.sdi, 0) || !reaches(bus, config.sck, 2) || !reaches(bus, config.sdo, 3)) {
    return Error::invalid_pin;
  }
  // The divisor is the product of an even number up to 254 and any up to 256.
  const uint32_t divisor = (system_hz - 1) / config.frequency + 1;
  const uint32_t prescaler = (divisor + 511) / 512 * 2;
  if (prescaler > 254 || config.lsb_first) return Error::invalid_setting;
  const uint32_t second = (divisor + prescaler - 1) / prescaler;
  spi_buses[bus].frequency = system_hz / (prescaler * second);

  const Block spi = registers(bus);
  spi.sspcr1().write();
  spi.sspcpsr().write_word(prescaler);
  spi.sspcr0().write(Sspcr0::Dss{8 - 1}, Sspcr0::Spo{config.mode / 2U}, Sspcr0::Sph{config.mode % 2U},
                     Sspcr0::Scr{second - 1});
  spi.sspdmacr().write(Sspdmacr::Rxdmae{1}, Sspdmacr::Txdmae{1});
  spi.sspcr1().write(Sspcr1::Sse{1});
  connect_pin(config.sck.number, Function::spi);
  connect_pin(config.sdo.number, Function::spi);
  connect_pin(config.sdi.number, Function::spi);
  vole_claim_interrupt(rp::irq::dma_irq_1, on_interrupt);
  vole_enable_interrupt(rp::irq::dma_irq_1);
  return Error::none;
}

bool chip::dma_reaches(const void* /*address*/) { return true; }

void chip::start_spi(uint8_t bus, const uint8_t* out, uint8_t* in, size_t count) {
  const uintptr_t fifo = registers(bus).sspdr().address;
  const auto address = [](const uint8_t* bytes) { return reinterpret_cast<uintptr_t>(bytes); };
  dma.intr().write_word(1U << receiving_channel(bus));
  start_channel(receiving_channel(bus), fifo, false, address(in ? in : &discarded), in != nullptr, count);
  start_channel(sending_channel(bus), address(out ? out : &zero), out != nullptr, fifo, false, count);
}

// The last byte arrives half a clock before the end.
bool chip::spi_ended(uint8_t bus) {
  if (is_busy(receiving_channel(bus))) return false;
  while (registers(bus).sspsr().get<Sspsr::Bsy>()) {
  }
  return true;
}

[[gnu::always_inline]] uint8_t chip::exchange_spi_byte(uint8_t bus, uint8_t byte) {
  const Block spi = registers(bus);
  spi.sspdr().write_word(byte);
  while ((spi.sspsr().read() & (Sspsr::Bsy::mask | Sspsr::Rne::mask)) != Sspsr::Rne::mask) {
  }
  return static_cast<uint8_t>(spi.sspdr().read());
}

void chip::arm_spi(uint8_t bus) { set_alias(dma.inte1()).write_word(1U << receiving_channel(bus)); }

// Erratum E13: an abort may raise the interrupt, and only BUSY tells when it is over.
void chip::stop_spi(uint8_t bus) {
  disarm(bus);
  dma.chan_abort().write_word(3U << sending_channel(bus));
  while (is_busy(sending_channel(bus)) || is_busy(receiving_channel(bus))) {
  }
  const Block spi = registers(bus);
  while ((spi.sspsr().read() & (Sspsr::Bsy::mask | Sspsr::Rne::mask)) != 0) {
    if (spi.sspsr().get<Sspsr::Rne>()) spi.sspdr().read();
  }
  // This drops the requests that the controller still has out.
  spi.sspdmacr().write();
  spi.sspdmacr().write(Sspdmacr::Rxdmae{1}, Sspdmacr::Txdmae{1});
}

}  // namespace vole
