//go:build vole.drivers

package machine

import "errors"

// ADCConfig holds the converter's settings, which all pins share. Zero leaves one to the chip, and a chip ignores
// those that it lacks.
type ADCConfig struct {
	Reference  uint32 // in millivolts
	Resolution uint32 // in bits
	Samples    uint32 // averaged for each reading
	SampleTime uint32 // in microseconds
}

// ADC measures the voltage on a pin.
type ADC struct {
	Pin Pin
}

// InitADC does nothing: the converter starts when it is read.
func InitADC() {}

// Configure makes the pin an analog input.
func (a ADC) Configure(config ADCConfig) error {
	return configureADC(a.Pin, config.Reference, config.Resolution, config.Samples, config.SampleTime).err()
}

// Get returns the voltage as a share of the reference, from 0 to 0xffff.
func (a ADC) Get() uint16 { return readADC(a.Pin) }

// ErrPWMPeriodTooLong is for a period that the chip cannot make. ErrBadPeriod is its name on the RP2040.
var (
	ErrPWMPeriodTooLong = errors.New("pwm: period out of range")
	ErrBadPeriod        = ErrPWMPeriodTooLong
)

// PWMConfig holds the settings of a PWM.
type PWMConfig struct {
	Period uint64 // in nanoseconds; 0 picks one that suits LEDs
}

// PWM is a counter, and the channels that compare with it.
type PWM struct{ index uint8 }

// Configure starts the counter.
func (pwm *PWM) Configure(config PWMConfig) error { return pwm.SetPeriod(config.Period) }

// SetPeriod changes the period, in nanoseconds. Top may change with it, and the channels keep their values.
func (pwm *PWM) SetPeriod(period uint64) error {
	if setPWMPeriod(pwm.index, period) != succeeded {
		return ErrPWMPeriodTooLong
	}
	return nil
}

// Period returns the period that the counter really has, in nanoseconds.
func (pwm *PWM) Period() uint64 { return pwmPeriod(pwm.index) }

// Top returns the value that keeps a channel high all the time.
func (pwm *PWM) Top() uint32 { return pwmTop(pwm.index) }

// Channel connects a pin to the counter, and returns its channel.
func (pwm *PWM) Channel(pin Pin) (uint8, error) {
	channel := attachPWM(pwm.index, pin)
	if channel < 0 {
		return 0, ErrInvalidOutputPin
	}
	return uint8(channel), nil
}

// Set keeps the channel high for value/Top of each period.
func (pwm *PWM) Set(channel uint8, value uint32) { setPWM(pwm.index, channel, value) }

// Get returns the channel's value.
func (pwm *PWM) Get(channel uint8) uint32 { return getPWM(pwm.index, channel) }

// SetInverting swaps the channel's high and low.
func (pwm *PWM) SetInverting(channel uint8, inverting bool) {
	setPWMInverting(pwm.index, channel, inverting)
}

// Enable starts or stops the counter.
func (pwm *PWM) Enable(enable bool) { enablePWM(pwm.index, enable) }

//export vole_adc_configure
func configureADC(pin Pin, reference, bits, samples, sampleTime uint32) status

//export vole_adc_read
func readADC(pin Pin) uint16

//export vole_pwm_set_period
func setPWMPeriod(pwm uint8, nanoseconds uint64) status

//export vole_pwm_period
func pwmPeriod(pwm uint8) uint64

//export vole_pwm_top
func pwmTop(pwm uint8) uint32

//export vole_pwm_attach
func attachPWM(pwm uint8, pin Pin) int

//export vole_pwm_set
func setPWM(pwm, channel uint8, value uint32)

//export vole_pwm_get
func getPWM(pwm, channel uint8) uint32

//export vole_pwm_set_inverting
func setPWMInverting(pwm, channel uint8, inverting bool)

//export vole_pwm_enable
func enablePWM(pwm uint8, running bool)
