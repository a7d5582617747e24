#pragma once

#include "drivers/pin.h"
#include "drivers/transfer.h"

namespace vole {

// Zero leaves a setting to the chip. A chip ignores the settings that it lacks, and all pins share them.
struct AdcConfig {
  uint32_t reference_mv = 0;
  uint32_t bits = 0;
  uint32_t samples = 0;
  uint32_t sample_time_us = 0;
};

inline Gate adc_gate;

struct AdcReading;

// Each chip provides these, as drivers/transfer.h describes.
namespace chip {

// The converter's input for this pin, or -1.
int adc_channel(uint8_t pin);
Error configure_adc(const AdcConfig& config);
void begin_adc(AdcReading& reading);
bool advance_adc(AdcReading& reading);
void arm_adc();
void stop_adc();

}  // namespace chip

struct AdcReading : BasicSteps {
  int channel;
  uint16_t value = 0;

  static Gate& gate() { return adc_gate; }
  void begin() {
    if (channel < 0) {
      error = Error::invalid_pin;
    } else {
      chip::begin_adc(*this);
    }
  }
  bool advance() { return chip::advance_adc(*this); }
  static void arm() { chip::arm_adc(); }
  static void abort() { chip::stop_adc(); }
  static bool brief() { return chip::adc_is_quick; }
  [[nodiscard]] uint16_t result() const { return value; }
};

struct Adc {
  Pin pin;

  [[nodiscard]] Error configure(const AdcConfig& config = {}) const {
    if (chip::adc_channel(pin.number) < 0) return Error::invalid_pin;
    pin.configure(PinMode::analog);
    return between_transfers(adc_gate, [&] { return chip::configure_adc(config); });
  }

  // The voltage, as a share of the reference in 65,536ths. A pin with no converter reads 0.
  Transfer<AdcReading> read() const { return Transfer(AdcReading{{}, chip::adc_channel(pin.number)}); }
};

}  // namespace vole
