// The ADC, with the analog settings that the vendor's SDK uses, and the five PWMs of one channel each.
#include <registers/aon.h>
#include <registers/glb.h>
#include <registers/gpip.h>
#include <registers/interrupts.h>
#include <registers/pwm.h>

#include "drivers/adc.h"
#include "drivers/device.h"
#include "drivers/pwm.h"

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::Aon;
using namespace ::bl602::Pwm;
namespace Fifo = ::bl602::Gpip::GpadcConfig;
using ::bl602::gpip;

// The registers' offsets count from the start of the block that this one is part of.
constexpr ::bl602::Aon::Block analog{0x4000F000};

// The thermometer is read at two currents. Its second has no number in the hardware.
constexpr int thermometer = 14;
constexpr int second_current = 32;
constexpr uint32_t ground = 23;
bool low_reference = false;

void listen(bool for_result, bool clear = false) {
  gpip.gpadc_config().write(Fifo::GpadcRdyMask{!for_result}, Fifo::GpadcFifoOverrunMask{1},
                            Fifo::GpadcFifoUnderrunMask{1}, Fifo::GpadcFifoClr{clear},
                            Fifo::GpadcRdyClr{clear});
}

void on_adc_interrupt() {
  listen(false);
  adc_gate.slot.wake();
}

::bl602::Pwm::Block counter(uint8_t index) { return {::bl602::pwm.address + index * 0x20}; }
constexpr uint32_t most_counts = 0xFFFF;

}  // namespace

int chip::adc_channel(uint8_t pin) {
  static constexpr int8_t channels[] = {-1, -1, -1, -1, 1, 4, 5, -1, -1, 6, 8, 10, 0, 3, 2, 11};
  return pin < sizeof channels ? channels[pin] : -1;
}

Error chip::configure_adc(const AdcConfig& config) {
  if (config.reference_mv > 3300) return Error::invalid_setting;
  low_reference = config.reference_mv != 0 && config.reference_mv <= 2000;
  return Error::none;
}

void chip::begin_adc(AdcReading& reading) {
  using namespace GpadcRegCmd;
  using namespace GpadcRegConfig1;
  using namespace GpadcRegConfig2;
  using namespace ::bl602::Glb::Gpadc32mSrcCtrl;
  const uint32_t channel = reading.channel % second_current;
  const bool heat = channel == thermometer;
  start_clock_of(Clocked::adc);
  // Half of the crystal's frequency, and a 32nd of that below.
  ::bl602::glb.gpadc_32m_src_ctrl().write(Gpadc32mClkSel{1}, Gpadc32mClkDiv{1}, Gpadc32mDivEn{1});
  analog.gpadc_reg_cmd().write(GpadcGlobalEn{1});
  analog.gpadc_reg_cmd().write(GpadcGlobalEn{1}, GpadcSoftRst{1});
  spin_for(microseconds(1));
  analog.gpadc_reg_cmd().write(GpadcGlobalEn{1}, GpadcMic2Diff{1}, GpadcNegGnd{1}, GpadcNegSel{ground},
                               GpadcPosSel{channel});
  analog.gpadc_reg_config1().write(GpadcV18Sel{2}, GpadcV11Sel{1}, GpadcClkDivRatio{7},
                                   GpadcResSel{heat ? 4U : 0});
  analog.gpadc_reg_config2().write(GpadcDlySel{2}, GpadcChopMode{heat ? 1U : 2}, GpadcPga1Gain{1},
                                   GpadcPga2Gain{1}, GpadcPgaEn{1}, GpadcPgaOsCal{8}, GpadcPgaVcm{1},
                                   GpadcTsEn{heat}, GpadcVrefSel{heat || low_reference},
                                   GpadcTsvbeLow{reading.channel >= second_current});
  analog.gpadc_reg_define().write();
  analog.gpadc_reg_isr().write(GpadcRegIsr::GpadcNegSaturMask{1}, GpadcRegIsr::GpadcPosSaturMask{1});
  listen(false, true);
  listen(false);
  vole_claim_interrupt(::bl602::irq::gpadc, on_adc_interrupt);
  vole_enable_interrupt(::bl602::irq::gpadc);
  spin_for(microseconds(100));  // It has to settle.
  analog.gpadc_reg_cmd().modify(GpadcConvStart{1});
}

bool chip::advance_adc(AdcReading& reading) {
  if (gpip.gpadc_config().get<Fifo::GpadcFifoDataCount>() == 0) return false;
  reading.value = static_cast<uint16_t>(gpip.gpadc_dma_rdata().read());
  stop_adc();
  return true;
}

void chip::arm_adc() { listen(true); }

void chip::stop_adc() {
  listen(false);
  analog.gpadc_reg_cmd().write();
}

// The difference grows by 7.753 a degree, from what the factory has put into the fuses.
int32_t read_temperature() {
  const int32_t first = Transfer<AdcReading>::run({{}, thermometer});
  const int32_t second = Transfer<AdcReading>::run({{}, thermometer + second_current});
  constexpr uintptr_t fuses = 0x40007000;
  const uint32_t trim = register_at(fuses + 0x7C) & 0x1FFF;
  const bool trimmed = (register_at(fuses + 0x78) & 1) != 0 && __builtin_parity(trim) == 0;
  const auto at_zero = static_cast<int32_t>(trimmed ? trim & 0xFFF : 2042);
  return ((first > second ? first - second : second - first) - at_zero) * 129;
}

Error Pwm::set_period(uint64_t nanoseconds) const {
  if (nanoseconds > 40'000'000'000) return Error::invalid_setting;
  const uint64_t cycles =
      nanoseconds == 0 ? most_counts : (nanoseconds * (bus_hz() / 1'000'000) + 500) / 1000;
  if (cycles < 2 || cycles > uint64_t{most_counts} * most_counts) return Error::invalid_setting;
  const auto divisor = static_cast<uint32_t>(cycles - 1) / most_counts + 1;
  start_clock_of(Clocked::pwm);
  enable(false);
  while (counter(index).pwm0_config().get<Pwm0Config::PwmStsTop>() == 0) {
  }
  counter(index).pwm0_config().modify(Pwm0Config::RegClkSel{1});
  counter(index).pwm0_clkdiv().write_word(divisor);
  counter(index).pwm0_period().write_word(static_cast<uint32_t>(cycles) / divisor);
  counter(index).pwm0_thre1().write_word(0);
  enable(true);
  return Error::none;
}

uint64_t Pwm::period() const {
  return uint64_t{top() * counter(index).pwm0_clkdiv().read()} * 1000 / (bus_hz() / 1'000'000);
}

uint32_t Pwm::top() const { return counter(index).pwm0_period().read(); }

int Pwm::attach(Pin pin) const {
  if (!pin.exists() || pin.number % chip::pwm_count != index) return -1;
  connect_pin(pin.number, Function::pwm);
  return 0;
}

void Pwm::set(uint8_t channel, uint32_t value) const {
  if (channel == 0) counter(index).pwm0_thre2().write_word(lesser(value, most_counts));
}

uint32_t Pwm::get(uint8_t channel) const { return channel == 0 ? counter(index).pwm0_thre2().read() : 0; }

void Pwm::set_inverting(uint8_t channel, bool inverting) const {
  if (channel == 0) counter(index).pwm0_config().modify(Pwm0Config::PwmOutInv{inverting});
}

// It stops at once, not at the end of a period that may take many seconds.
void Pwm::enable(bool running) const {
  counter(index).pwm0_config().modify(Pwm0Config::PwmStopMode{0}, Pwm0Config::PwmStopEn{!running});
}

}  // namespace vole
