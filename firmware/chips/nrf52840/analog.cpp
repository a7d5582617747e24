// The SAADC and the PWM units.
#include <registers/interrupts.h>
#include <registers/pwm.h>
#include <registers/saadc.h>

#include "drivers/adc.h"
#include "drivers/pwm.h"

namespace vole {
namespace {

using namespace nrf52840;
namespace Saadc = nrf::Saadc;
using nrf::saadc;

// Only channel 0 is used, and never in a scan, which keeps clear of erratum 212.
struct AdcSettings {
  uint8_t gain = 1;  // a fifth, of 0.6 V
  uint8_t resolution = 2;
  uint8_t oversampling = 0;
  uint8_t acquisition = 0;
};

AdcSettings adc_settings;
volatile int16_t sample;

void on_adc_interrupt() {
  silence(saadc);
  adc_gate.slot.wake();
}

// The place of `wanted` among the values, or of the first that is larger; or else -1.
template <size_t count>
int first_from(const uint16_t (&values)[count], uint32_t wanted) {
  for (size_t index = 0; index != count; ++index) {
    if (values[index] >= wanted) return static_cast<int>(index);
  }
  return -1;
}

constexpr uint8_t channel_count = 4;
constexpr uint32_t most_counts = 0x7FFF;
constexpr uint16_t starts_high = 0x8000;

// DMA reads these at each start of the sequence.
struct PwmLevels {
  volatile uint16_t words[channel_count];
  uint16_t values[channel_count];
  uint8_t inverted;
  bool running;
};

PwmLevels pwm_levels[chip::pwm_count];

nrf::Pwm::Block unit(uint8_t index) {
  return index == 0 ? nrf::pwm0 : index == 1 ? nrf::pwm1 : index == 2 ? nrf::pwm2 : nrf::pwm3;
}

// After a sequence of one step, the unit goes on with that step's values.
void load_levels(uint8_t index) {
  PwmLevels& levels = pwm_levels[index];
  const Lock lock;
  for (uint8_t channel = 0; channel < channel_count; ++channel) {
    levels.words[channel] =
        levels.values[channel] | ((levels.inverted >> channel & 1) != 0 ? 0 : starts_high);
  }
  if (levels.running) trigger(unit(index).tasks_seqstart(0));
}

}  // namespace

int chip::adc_channel(uint8_t pin) {
  if (pin >= 2 && pin <= 5) return pin - 2;
  return pin >= 28 && pin <= 31 ? pin - 24 : -1;
}

Error chip::configure_adc(const AdcConfig& config) {
  static constexpr uint16_t references[] = {150, 300, 600, 1200, 1800, 2400, 3000, 3600};
  static constexpr uint16_t bits[] = {8, 10, 12, 14};
  static constexpr uint16_t samples[] = {1, 2, 4, 8, 16, 32, 64, 128, 256};
  static constexpr uint16_t times[] = {3, 5, 10, 15, 20, 40};
  const int reference = first_from(references, config.reference_mv == 0 ? 3000 : config.reference_mv);
  const int resolution = first_from(bits, config.bits == 0 ? 12 : config.bits);
  const int oversampling = first_from(samples, config.samples);
  const int acquisition = first_from(times, config.sample_time_us);
  if ((reference | resolution | oversampling | acquisition) < 0) return Error::invalid_setting;
  adc_settings = {static_cast<uint8_t>(7 - reference), static_cast<uint8_t>(resolution),
                  static_cast<uint8_t>(oversampling), static_cast<uint8_t>(acquisition)};
  return Error::none;
}

void chip::begin_adc(AdcReading& reading) {
  using namespace Saadc::Ch;
  vole_claim_interrupt(nrf::irq::saadc, on_adc_interrupt);
  vole_enable_interrupt(nrf::irq::saadc);
  saadc.enable().write_word(1);
  saadc.resolution().write_word(adc_settings.resolution);
  saadc.oversample().write_word(adc_settings.oversampling);
  saadc.ch(0).config().write(Config::Gain{adc_settings.gain}, Config::Tacq{adc_settings.acquisition},
                             Config::Burst{adc_settings.oversampling != 0});
  saadc.ch(0).pselp().write_word(reading.channel + 1);
  saadc.result().ptr().write_word(address_of(&sample));
  saadc.result().maxcnt().write_word(1);
  clear_event(saadc.events_started());
  clear_event(saadc.events_end());
  trigger(saadc.tasks_start());
}

bool chip::advance_adc(AdcReading& reading) {
  if (take_event(saadc.events_started())) trigger(saadc.tasks_sample());
  if (!take_event(saadc.events_end())) return false;
  stop_adc();
  // Noise at 0 V gives small negative numbers.
  const int32_t scaled = sample * (256 >> 2 * adc_settings.resolution);
  reading.value = static_cast<uint16_t>(scaled < 0 ? 0 : lesser(scaled, UINT16_MAX));
  return true;
}

void chip::arm_adc() { saadc.intenset().write(Saadc::Intenset::Started{1}, Saadc::Intenset::End{1}); }

// It draws current until it is stopped.
void chip::stop_adc() {
  silence(saadc);
  clear_event(saadc.events_stopped());
  trigger(saadc.tasks_stop());
  while (!take_event(saadc.events_stopped())) {
  }
  saadc.enable().write();
}

// The counter runs at 16 MHz, halved up to seven times.
Error Pwm::set_period(uint64_t nanoseconds) const {
  using namespace nrf::Pwm;
  constexpr uint32_t longest = (most_counts << 7) / 2 * 125;
  if (nanoseconds > longest) return Error::invalid_setting;
  uint32_t counts = nanoseconds == 0 ? most_counts : (static_cast<uint32_t>(nanoseconds) * 2 + 62) / 125;
  if (counts < 3) return Error::invalid_setting;
  uint32_t halvings = 0;
  for (; counts > most_counts; counts /= 2) ++halvings;
  const Block pwm = unit(index);
  pwm.enable().write_word(1);
  pwm.prescaler().write_word(halvings);
  pwm.countertop().write_word(counts);
  pwm.decoder().write(Decoder::Load::individual);
  pwm.seq(0).ptr().write_word(address_of(pwm_levels[index].words));
  pwm.seq(0).cnt().write_word(channel_count);
  pwm.seq(0).refresh().write_word(0);
  enable(true);
  return Error::none;
}

uint64_t Pwm::period() const { return (top() << unit(index).prescaler().read()) * 125 / 2; }

uint32_t Pwm::top() const { return unit(index).countertop().read(); }

int Pwm::attach(Pin pin) const {
  if (!pin.exists()) return -1;
  const nrf::Pwm::Block pwm = unit(index);
  for (uint8_t channel = 0; channel < channel_count; ++channel) {
    const uint32_t selected = pwm.psel().out(channel).read();
    if (selected == pin.number) return channel;
    if ((selected & nrf::Pwm::Psel::Out::Connect::mask) == 0) continue;
    pin.low();
    pin.configure(PinMode::output);
    // Pins are chosen while the unit is disabled.
    const uint32_t enabled = pwm.enable().read();
    pwm.enable().write();
    pwm.psel().out(channel).write_word(pin.number);
    pwm.enable().write_word(enabled);
    load_levels(index);
    return channel;
  }
  return -1;
}

void Pwm::set(uint8_t channel, uint32_t value) const {
  if (channel >= channel_count) return;
  pwm_levels[index].values[channel] = static_cast<uint16_t>(lesser(value, most_counts));
  load_levels(index);
}

uint32_t Pwm::get(uint8_t channel) const {
  return channel < channel_count ? pwm_levels[index].values[channel] : 0;
}

void Pwm::set_inverting(uint8_t channel, bool inverting) const {
  if (channel >= channel_count) return;
  const Lock lock;
  uint8_t& inverted = pwm_levels[index].inverted;
  inverted = static_cast<uint8_t>((inverted & ~(1U << channel)) | uint32_t{inverting} << channel);
  load_levels(index);
}

void Pwm::enable(bool running) const {
  // It has no sequence before it has a period.
  pwm_levels[index].running = running && unit(index).enable().read() != 0;
  load_levels(index);
  if (!running) trigger(unit(index).tasks_stop());
}

}  // namespace vole
