//go:build rp2040

package machine

const (
	PinOutput PinMode = iota
	PinInput
	PinInputPulldown
	PinInputPullup
)

// Configure connects the pin to the processor, as an input or an output.
func (p Pin) Configure(config PinConfig) { configurePin(p, config.Mode) }

// Set drives an output high or low.
func (p Pin) Set(high bool) { setPin(p, high) }

// High drives an output high.
func (p Pin) High() { setPin(p, true) }

// Low drives an output low.
func (p Pin) Low() { setPin(p, false) }

// Get reports whether the pin is high.
func (p Pin) Get() bool { return getPin(p) }

//export vole_pin_configure
func configurePin(pin Pin, mode PinMode)

//export vole_pin_set
func setPin(pin Pin, high bool)

//export vole_pin_get
func getPin(pin Pin) bool

const (
	GPIO0 Pin = iota
	GPIO1
	GPIO2
	GPIO3
	GPIO4
	GPIO5
	GPIO6
	GPIO7
	GPIO8
	GPIO9
	GPIO10
	GPIO11
	GPIO12
	GPIO13
	GPIO14
	GPIO15
	GPIO16
	GPIO17
	GPIO18
	GPIO19
	GPIO20
	GPIO21
	GPIO22
	GPIO23
	GPIO24
	GPIO25
	GPIO26
	GPIO27
	GPIO28
	GPIO29
)
