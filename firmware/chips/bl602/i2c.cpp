// The controller moves one packet of up to 256 bytes, after up to four of a "sub-address", which is its only
// way to write before a repeated start. Nothing says that it waits for its FIFOs of two words, so the handler
// serves them, from a copy of the caller's bytes.
#include "drivers/i2c.h"

#include <registers/glb.h>
#include <registers/i2c.h>
#include <registers/interrupts.h>

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::I2c;
namespace Status = I2cIntSts;
constexpr Block controller = ::bl602::i2c;

constexpr size_t longest_packet = 256;
constexpr size_t longest_sub_address = 4;
constexpr uint32_t endings = Status::I2cEndInt::mask | Status::I2cNakInt::mask | Status::I2cArbInt::mask;

struct Packet {
  uint32_t words[longest_packet / 4];
  uint8_t count;
  uint8_t moved;
  bool reads;
} packet;

// The register has four rows of the same bits: status, masks, clearing and enables.
void listen_for(uint32_t events, uint32_t cleared = 0) {
  constexpr uint32_t all = 0x3F;
  controller.i2c_int_sts().write_word(all << 24 | cleared << 16 | (all & ~events) << 8);
}

// Returns the endings that have come, and until one has, keeps the interrupt armed.
uint32_t serve() {
  const Lock lock;
  const uint32_t ended = controller.i2c_int_sts().read() & endings;
  for (; packet.moved != packet.count; ++packet.moved) {
    if (packet.reads && controller.i2c_fifo_config_1().get<I2cFifoConfig1::RxFifoCnt>() != 0) {
      packet.words[packet.moved] = controller.i2c_fifo_rdata().read();
    } else if (!packet.reads && controller.i2c_fifo_config_1().get<I2cFifoConfig1::TxFifoCnt>() != 0) {
      controller.i2c_fifo_wdata().write_word(packet.words[packet.moved]);
    } else {
      break;
    }
  }
  const uint32_t fifo = packet.reads ? Status::I2cRxfInt::mask : Status::I2cTxfInt::mask;
  listen_for(ended != 0 ? 0 : endings | (packet.moved != packet.count ? fifo : 0));
  return ended;
}

void on_interrupt() {
  if (serve() != 0) i2c_buses[0].gate.slot.wake();
}

void switch_off() {
  const Lock lock;
  packet.count = packet.moved;
  controller.i2c_config().modify(::bl602::I2c::I2cConfig::CrI2cMEn{0});
  controller.i2c_fifo_config_0().write(I2cFifoConfig0::TxFifoClr{1}, I2cFifoConfig0::RxFifoClr{1});
  listen_for(0, endings);
}

// Each register holds four phases, less one each.
uint32_t phases(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth) {
  return (first - 1) | (second - 1) << 8 | (third - 1) << 16 | (fourth - 1) << 24;
}

}  // namespace

Error chip::configure_i2c(uint8_t /*bus*/, const I2cConfig& config) {
  if (config.scl.number % 2 != 0 || config.sda.number % 2 != 1) return Error::invalid_pin;
  if (config.frequency < 2'000 || config.frequency > 1'000'000) return Error::invalid_setting;
  using namespace ::bl602::Glb;
  const uint32_t cycles = (bus_hz() + config.frequency - 1) / config.frequency;
  const uint32_t divisor = cycles / 400 + 1;
  const uint32_t period = (cycles + divisor - 1) / divisor;
  start_clock_of(Clocked::i2c);
  {
    const Lock lock;
    ::bl602::glb.clk_cfg3().modify(ClkCfg3::I2cClkDiv{divisor - 1}, ClkCfg3::I2cClkEn{1});
  }
  switch_off();
  // The clock is low in the outer phases, for three fifths in all. Watching it rise costs three cycles.
  const uint32_t high = period / 5;
  const uint32_t low = (period + 1) / 2 - high;
  controller.i2c_prd_data().write_word(phases(low, high - 3, high, low));
  controller.i2c_prd_start().write_word(phases(low, 2 * low, 2 * high, low));
  controller.i2c_prd_stop().write_word(phases(low, 2 * high, low, low));
  controller.i2c_fifo_config_1().write();
  controller.i2c_bus_busy().write(I2cBusBusy::CrI2cBusBusyClr{1});
  connect_pin(config.sda.number, Function::i2c, Pull::up);
  connect_pin(config.scl.number, Function::i2c, Pull::up);
  vole_claim_interrupt(::bl602::irq::i2c, on_interrupt);
  vole_enable_interrupt(::bl602::irq::i2c);
  return Error::none;
}

void chip::begin_i2c(I2cTransfer& transfer) {
  using namespace ::bl602::I2c::I2cConfig;
  const bool reads = transfer.in.size != 0;
  const size_t length = reads ? transfer.in.size : transfer.out.size;
  const size_t before = reads ? transfer.out.size : 0;
  if (length > longest_packet || before > longest_sub_address) {
    transfer.error = Error::too_long;
    return;
  }
  __builtin_memcpy(packet.words, transfer.out.data, transfer.out.size);
  controller.i2c_sub_addr().write_word(packet.words[0]);
  controller.i2c_config().write(CrI2cPktDir{reads}, CrI2cSclSyncEn{1}, CrI2cSubAddrEn{before != 0},
                                CrI2cSubAddrBc{before - 1}, CrI2cSlvAddr{transfer.address},
                                CrI2cPktLen{length - 1});
  packet.count = static_cast<uint8_t>((length + 3) / 4);
  packet.moved = 0;
  packet.reads = reads;
  serve();
  controller.i2c_config().modify(CrI2cMEn{1});
}

bool chip::advance_i2c(I2cTransfer& transfer) {
  const uint32_t ended = serve();
  transfer.progress = packet.moved;
  if (ended == 0) return false;
  // The stop may still be on its way.
  const Duration deadline = deadline_after(milliseconds(1));
  while (controller.i2c_bus_busy().get<I2cBusBusy::StsI2cBusBusy>() != 0 && now() < deadline) {
  }
  const bool spilled = (controller.i2c_int_sts().read() & Status::I2cFerInt::mask) != 0;
  if ((ended & Status::I2cNakInt::mask) != 0) {
    transfer.error = Error::no_device;  // It does not say which byte was refused.
  } else if (ended != Status::I2cEndInt::mask || spilled || packet.moved != packet.count) {
    transfer.error = Error::bus_fault;
  } else {
    __builtin_memcpy(transfer.in.data, packet.words, transfer.in.size);
  }
  switch_off();
  return true;
}

// An ending that came before the task's waker was in place has disarmed the interrupt.
void chip::arm_i2c(const I2cTransfer& /*transfer*/) { on_interrupt(); }

void chip::stop_i2c(uint8_t /*bus*/) { switch_off(); }

}  // namespace vole
