//go:build rp2040

package machine

import "runtime/volatile"

// ADCChannel is an input of the converter: 0 to 3 for the pins ADC0 to ADC3.
type ADCChannel uint8

// GetADCChannel returns the input that the pin is wired to.
func (a ADC) GetADCChannel() (c ADCChannel, err error) {
	if a.Pin < ADC0 || a.Pin > ADC3 {
		return 0, ErrInvalidPin
	}
	return ADCChannel(a.Pin - ADC0), nil
}

// Pin returns the pin that the input is wired to.
func (c ADCChannel) Pin() (p Pin, err error) {
	if c > ADCChannel(ADC3-ADC0) {
		return NoPin, ErrInvalidPin
	}
	return ADC0 + Pin(c), nil
}

// Configure makes the input's pin an analog one.
func (c ADCChannel) Configure(config ADCConfig) error {
	pin, _ := c.Pin()
	return ADC{pin}.Configure(config)
}

// PWMPeripheral returns the number of the PWM that can drive a pin.
func PWMPeripheral(pin Pin) (sliceNum uint8, err error) {
	if pin >= pinCount {
		return 0, ErrInvalidOutputPin
	}
	return uint8(pin / 2 % 8), nil
}

const (
	pwmControl  = 0x00
	pwmCounter  = 0x08
	pwmLastStep = 0x10
)

func (pwm *PWM) register(offset uintptr) *volatile.Register32 {
	return register(0x40050000 + uintptr(pwm.index)*0x14 + offset)
}

// IsEnabled reports whether the counter runs.
func (pwm *PWM) IsEnabled() bool { return pwm.register(pwmControl).HasBits(1) }

// Counter returns how far the counter has come in this period.
func (pwm *PWM) Counter() uint32 { return pwm.register(pwmCounter).Get() }

// SetCounter moves the counter, which shifts its phase.
func (pwm *PWM) SetCounter(ctr uint32) { pwm.register(pwmCounter).Set(ctr) }

// SetTop changes Top, up to 0xffff, and the period with it.
func (pwm *PWM) SetTop(top uint32) { pwm.register(pwmLastStep).Set(max(1, min(top, 0xffff)) - 1) }
