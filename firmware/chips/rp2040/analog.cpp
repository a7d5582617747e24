// The ADC and the PWM slices.
#include <registers/adc.h>
#include <registers/pwm.h>

#include "drivers/adc.h"
#include "drivers/device.h"
#include "drivers/pwm.h"

namespace vole {
namespace {

using namespace rp2040;
using namespace rp::Adc;
using namespace rp::Pwm;

constexpr uint8_t first_adc_pin = 26;
constexpr int temperature_channel = 4;

void wait_for_adc() {
  while (!rp::adc.cs().get<Cs::Ready>()) {
  }
}

// The registers of slice 0, moved to another's.
rp::Pwm::Block slice(uint8_t index) { return {rp::pwm.address + index * 0x14}; }

constexpr uint32_t cycle_ns = 1'000'000'000 / system_hz;
// One less than the counter holds, so that a channel's value can exceed every count.
constexpr uint32_t most_counts = 0xFFFF;
constexpr uint32_t most_sixteenths = 0xFFF;

}  // namespace

int chip::adc_channel(uint8_t pin) {
  return pin >= first_adc_pin && pin < pin_count ? pin - first_adc_pin : -1;
}

Error chip::configure_adc(const AdcConfig& /*config*/) { return Error::none; }

void chip::begin_adc(AdcReading& reading) {
  const uint32_t channel = reading.channel;
  const Cs::TsEn sensor{channel == temperature_channel || rp::adc.cs().get<Cs::TsEn>() != 0};
  rp::adc.cs().write(Cs::En{1}, sensor, Cs::Ainsel{channel});
  wait_for_adc();
  rp::adc.cs().write(Cs::En{1}, sensor, Cs::Ainsel{channel}, Cs::StartOnce{1});
}

// A conversion takes 2 microseconds, less than a sleep would.
bool chip::advance_adc(AdcReading& reading) {
  wait_for_adc();
  reading.value = static_cast<uint16_t>(rp::adc.result().read() << 4);
  return true;
}

void chip::arm_adc() {}
void chip::stop_adc() {}

// The sensor gives 706 mV at 27 degrees, and 1.721 mV less for each one more.
int32_t read_temperature() {
  const int32_t counts = Transfer<AdcReading>::run({{}, temperature_channel}) >> 4;
  const int32_t microvolts = counts * (3'300'000 / 32) / (4096 / 32);
  return 27'000 - (microvolts - 706'000) * 500 / 1721 * 2;
}

// The longest periods need the counter to go up and down.
Error Pwm::set_period(uint64_t nanoseconds) const {
  constexpr uint32_t longest = most_counts * most_sixteenths / 16 * cycle_ns;
  if (nanoseconds == 0) nanoseconds = most_counts * cycle_ns;
  if (nanoseconds < cycle_ns || nanoseconds > 2 * longest) return Error::invalid_setting;
  const bool both_ways = nanoseconds > longest;
  const uint32_t sixteenths = (static_cast<uint32_t>(nanoseconds) >> both_ways) * (16 / cycle_ns);
  uint32_t divisor = (sixteenths + most_counts - 1) / most_counts;
  if (divisor < 16) divisor = 16;
  slice(index).ch0_div().write_word(divisor);
  slice(index).ch0_top().write_word((sixteenths + divisor / 2) / divisor - 1);
  slice(index).ch0_csr().modify(Ch0Csr::PhCorrect{both_ways}, Ch0Csr::En{1});
  return Error::none;
}

uint64_t Pwm::period() const {
  const uint32_t sixteenths = top() * slice(index).ch0_div().read();
  return sixteenths / (16 / cycle_ns) << slice(index).ch0_csr().get<Ch0Csr::PhCorrect>();
}

uint32_t Pwm::top() const { return slice(index).ch0_top().read() + 1; }

int Pwm::attach(Pin pin) const {
  if (!pin.exists() || pin.number / 2 % chip::pwm_count != index) return -1;
  connect_pin(pin.number, Function::pwm);
  return pin.number % 2;
}

void Pwm::set(uint8_t channel, uint32_t value) const {
  value = lesser(value, most_counts);
  const Lock lock;  // The two channels share a register.
  if (channel == 0) slice(index).ch0_cc().modify(Ch0Cc::A{value});
  if (channel == 1) slice(index).ch0_cc().modify(Ch0Cc::B{value});
}

uint32_t Pwm::get(uint8_t channel) const {
  return channel == 0 ? slice(index).ch0_cc().get<Ch0Cc::A>() : slice(index).ch0_cc().get<Ch0Cc::B>();
}

void Pwm::set_inverting(uint8_t channel, bool inverting) const {
  const auto control = slice(index).ch0_csr();
  if (channel < 2)
    (inverting ? set_alias(control) : clear_alias(control)).write_word(Ch0Csr::AInv::mask << channel);
}

void Pwm::enable(bool running) const {
  const auto control = slice(index).ch0_csr();
  (running ? set_alias(control) : clear_alias(control)).write(Ch0Csr::En{1});
}

}  // namespace vole
