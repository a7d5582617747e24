// Package machine gives access to a board's pins and peripherals, under TinyGo's names.
//
// A call that has to wait parks only its goroutine. Each transfer has its bus to itself, so goroutines may share
// one. The drivers are C++, in firmware/drivers and firmware/chips.
package machine

// Multiples of a hertz.
const (
	KHz = 1000
	MHz = 1000_000
	GHz = 1000_000_000
)

// Pin is one pin of the chip.
type Pin uint8

// NoPin stands for a pin that is not connected. Using it does nothing.
const NoPin = Pin(0xff)

// PinMode is what a pin is used for.
type PinMode uint8

const (
	PinOutput PinMode = iota
	PinInput
	PinInputPulldown
	PinInputPullup
	PinAnalog
)

// PinConfig holds the settings of a pin.
type PinConfig struct {
	Mode PinMode
}
