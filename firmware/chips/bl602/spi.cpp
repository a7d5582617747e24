// The handler feeds the FIFOs, and keeps no more bytes under way than they hold.
#include "drivers/spi.h"

#include <registers/glb.h>
#include <registers/interrupts.h>
#include <registers/spi.h>

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::Spi;
constexpr Block controller = ::bl602::spi;

constexpr size_t fifo_depth = 4;

struct Exchange {
  const uint8_t* out;
  uint8_t* in;
  size_t count;
  size_t sent;
  size_t received;
} exchange;

void listen(bool for_bytes) {
  constexpr uint32_t all_masked = 0x3F00;
  controller.spi_int_sts().write_word(SpiIntSts::CrSpiRxfEn{1}.bits() |
                                      (all_masked & ~SpiIntSts::CrSpiRxfMask{for_bytes}.bits()));
}

// Returns whether the last byte has arrived.
bool serve() {
  const Lock lock;
  for (uint32_t arrived = controller.spi_fifo_config_1().get<SpiFifoConfig1::RxFifoCnt>(); arrived != 0;
       --arrived) {
    const auto byte = static_cast<uint8_t>(controller.spi_fifo_rdata().read());
    if (exchange.in != nullptr) exchange.in[exchange.received] = byte;
    ++exchange.received;
  }
  for (; exchange.sent != lesser(exchange.count, exchange.received + fifo_depth); ++exchange.sent) {
    controller.spi_fifo_wdata().write_word(exchange.out == nullptr ? 0 : exchange.out[exchange.sent]);
  }
  controller.spi_fifo_config_1().write(SpiFifoConfig1::RxFifoTh{exchange.sent - exchange.received - 1});
  return exchange.received == exchange.count;
}

void on_interrupt() {
  if (!serve()) return;
  listen(false);
  spi_buses[0].gate.slot.wake();
}

}  // namespace

// The pins come in fours: two for data, either way round, then select and clock. The first sends unless they
// are swapped, as the SDK has it and logic analysers show; the manual has them the other way.
Error chip::configure_spi(uint8_t bus, const SpiConfig& config) {
  using namespace ::bl602::Glb;
  using namespace ::bl602::Spi::SpiConfig;
  const bool swapped = config.sdo == no_pin ? config.sdi.number % 4 == 0 : config.sdo.number % 4 == 1;
  const auto reaches = [](Pin pin, uint8_t role) { return pin == no_pin || pin.number % 4 == role; };
  if (!reaches(config.sck, 3) || !reaches(config.sdo, swapped) || !reaches(config.sdi, !swapped)) {
    return Error::invalid_pin;
  }
  const uint32_t cycles = (bus_hz() / 2 - 1) / config.frequency + 1;
  const uint32_t divisor = (cycles + 255) / 256;
  if (divisor > 32) return Error::invalid_setting;
  const uint32_t half = (cycles + divisor - 1) / divisor;
  spi_buses[bus].frequency = bus_hz() / 2 / (divisor * half);

  start_clock_of(Clocked::spi);
  {
    const Lock lock;
    ::bl602::glb.clk_cfg3().modify(ClkCfg3::SpiClkDiv{divisor - 1}, ClkCfg3::SpiClkEn{1});
    ::bl602::glb.glb_parm().modify(GlbParm::RegSpi0MasterMode{1}, GlbParm::RegSpi0Swap{swapped});
  }
  controller.spi_config().write();
  controller.spi_prd_0().write_word((half - 1) * 0x01010101);
  controller.spi_prd_1().write_word(half - 1);
  controller.spi_fifo_config_0().write(SpiFifoConfig0::TxFifoClr{1}, SpiFifoConfig0::RxFifoClr{1});
  listen(false);
  // Its phase bit means the opposite of the usual one.
  controller.spi_config().write(CrSpiSclkPol{config.mode / 2U}, CrSpiSclkPh{config.mode % 2 == 0},
                                CrSpiBitInv{config.lsb_first});
  controller.spi_config().modify(CrSpiMEn{1});
  connect_pin(config.sck.number, Function::spi);
  connect_pin(config.sdo.number, Function::spi);
  connect_pin(config.sdi.number, Function::spi);
  vole_claim_interrupt(::bl602::irq::spi, on_interrupt);
  vole_enable_interrupt(::bl602::irq::spi);
  return Error::none;
}

bool chip::dma_reaches(const void* /*address*/) { return true; }

void chip::start_spi(uint8_t /*bus*/, const uint8_t* out, uint8_t* in, size_t count) {
  listen(false);
  exchange = {out, in, count, 0, 0};
  serve();
}

bool chip::spi_ended(uint8_t /*bus*/) {
  if (!serve()) return false;
  listen(false);
  while (controller.spi_bus_busy().read() != 0) {
  }
  return true;
}

uint8_t chip::exchange_spi_byte(uint8_t /*bus*/, uint8_t byte) {
  controller.spi_fifo_wdata().write_word(byte);
  while (controller.spi_fifo_config_1().get<SpiFifoConfig1::RxFifoCnt>() == 0 ||
         controller.spi_bus_busy().read() != 0) {
  }
  return static_cast<uint8_t>(controller.spi_fifo_rdata().read());
}

// The handler may have taken the last bytes before the task's waker was in place.
void chip::arm_spi(uint8_t /*bus*/) {
  const Lock lock;
  listen(true);
  on_interrupt();
}

void chip::stop_spi(uint8_t bus) {
  {
    const Lock lock;
    exchange.count = exchange.sent;
  }
  while (!spi_ended(bus)) {
  }
}

}  // namespace vole
