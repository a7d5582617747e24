// The two I2C controllers. Each byte, either way, takes a command in a FIFO. While that is empty the
// controller holds the clock low, so a task may take its time.
#include "drivers/i2c.h"

#include <registers/i2c0.h>
#include <registers/interrupts.h>
#include <registers/resets.h>

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::I2c0;
namespace Raw = IcRawIntrStat;

constexpr size_t fifo_depth = 16;

Block registers(uint8_t bus) { return bus == 0 ? rp::i2c0 : rp::i2c1; }

template <uint8_t bus>
void on_interrupt() {
  registers(bus).ic_intr_mask().write();
  i2c_buses[bus].gate.slot.wake();
}

// `progress` counts the commands given.
size_t total(const I2cTransfer& transfer) { return transfer.out.size + transfer.in.size; }

bool awaits_full_fifo(const I2cTransfer& transfer) {
  return transfer.progress >= transfer.out.size + transfer.received + fifo_depth;
}

uint32_t next_command(const I2cTransfer& transfer) {
  const size_t index = transfer.progress;
  const uint32_t stop = IcDataCmd::Stop{index + 1 == total(transfer)}.bits();
  if (index < transfer.out.size) return stop | transfer.out.data[index];
  return stop | IcDataCmd::Cmd::read.bits() |
         IcDataCmd::Restart{index != 0 && index == transfer.out.size}.bits();
}

Error cause_of_abort(Block i2c) {
  using namespace IcTxAbrtSource;
  const uint32_t source = i2c.ic_tx_abrt_source().read();
  if ((source & (Abrt7bAddrNoack::mask | AbrtGcallNoack::mask)) != 0) return Error::no_device;
  return (source & AbrtTxdataNoack::mask) != 0 ? Error::refused : Error::bus_fault;
}

}  // namespace

Error chip::configure_i2c(uint8_t bus, const I2cConfig& config) {
  if (config.sda.number % 4 != 2 * bus || config.scl.number % 4 != 2 * bus + 1) return Error::invalid_pin;
  if (config.frequency < 2'000 || config.frequency > 1'000'000) return Error::invalid_setting;
  reset_blocks(rp::Resets::Reset::I2c0::mask << bus);
  const Block i2c = registers(bus);
  // The registers of fast mode serve every speed. The clock is low for three fifths of its period.
  const uint32_t period = (system_hz + config.frequency - 1) / config.frequency;
  const uint32_t low = period * 3 / 5;
  const uint32_t hold_ns = config.frequency < 1'000'000 ? 300 : 120;
  i2c.ic_con().write(IcCon::MasterMode::enabled, IcCon::Speed::fast, IcCon::IcRestartEn::enabled,
                     IcCon::IcSlaveDisable::slave_disabled);
  i2c.ic_fs_scl_lcnt().write_word(low);
  i2c.ic_fs_scl_hcnt().write_word(period - low);
  i2c.ic_fs_spklen().write_word(lesser(low / 16, 255));
  i2c.ic_sda_hold().write(IcSdaHold::IcSdaTxHold{hold_ns / (1'000'000'000 / system_hz) + 1});
  i2c.ic_tx_tl().write_word(fifo_depth / 4);
  i2c.ic_rx_tl().write_word(fifo_depth / 2);
  i2c.ic_intr_mask().write();
  connect_pin(config.sda.number, Function::i2c, Pull::up);
  connect_pin(config.scl.number, Function::i2c, Pull::up);
  vole_claim_interrupt(rp::irq::i2c0_irq, on_interrupt<0>);
  vole_claim_interrupt(rp::irq::i2c1_irq, on_interrupt<1>);
  vole_enable_interrupt(rp::irq::i2c0_irq + bus);
  return Error::none;
}

void chip::begin_i2c(I2cTransfer& transfer) {
  const Block i2c = registers(transfer.bus);
  // The address can change only while the controller is off, which also empties the FIFOs.
  i2c.ic_enable().write();
  i2c.ic_tar().write_word(transfer.address);
  i2c.ic_clr_intr().read();
  i2c.ic_enable().write(IcEnable::Enable::enabled);
}

bool chip::advance_i2c(I2cTransfer& transfer) {
  const Block i2c = registers(transfer.bus);
  for (;;) {
    // Whatever came before a stop that shows here is in the FIFO by now.
    const uint32_t events = i2c.ic_raw_intr_stat().read();
    const bool stopped = (events & Raw::StopDet::mask) != 0;
    if ((events & Raw::TxAbrt::mask) != 0) {
      if (transfer.error == Error::none) transfer.error = cause_of_abort(i2c);
      // A controller that has lost the bus sends no stop.
      return stopped || transfer.error == Error::bus_fault;
    }
    if (transfer.received < transfer.in.size && i2c.ic_status().get<IcStatus::Rfne>()) {
      transfer.in.data[transfer.received++] = static_cast<uint8_t>(i2c.ic_data_cmd().read());
    } else if (stopped) {
      if (transfer.progress != total(transfer) || transfer.received != transfer.in.size) {
        transfer.error = Error::bus_fault;
      }
      return true;
    } else if (transfer.progress < total(transfer) && !awaits_full_fifo(transfer) &&
               i2c.ic_status().get<IcStatus::Tfnf>()) {
      i2c.ic_data_cmd().write_word(next_command(transfer));
      ++transfer.progress;
    } else {
      return false;
    }
  }
}

// The mask has the layout of the raw status, and a one lets an interrupt through.
void chip::arm_i2c(const I2cTransfer& transfer) {
  uint32_t events = Raw::StopDet::mask;
  if (transfer.error == Error::none) {
    events |= Raw::TxAbrt::mask;
    if (transfer.progress < total(transfer)) {
      events |= awaits_full_fifo(transfer) ? Raw::RxFull::mask : Raw::TxEmpty::mask;
    }
  }
  registers(transfer.bus).ic_intr_mask().write_word(events);
}

// An orderly abort would never end on a bus that is stuck.
void chip::stop_i2c(uint8_t bus) {
  reset_blocks(rp::Resets::Reset::I2c0::mask << bus);
  registers(bus).ic_intr_mask().write();
}

}  // namespace vole
