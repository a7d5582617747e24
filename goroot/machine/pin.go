// Package machine gives access to a board's pins and peripherals, under TinyGo's names.
package machine

// Pin is one pin of the chip.
type Pin uint8

// NoPin stands for a pin that is not connected. Using it does nothing.
const NoPin = Pin(0xff)

// PinMode is what a pin is used for.
type PinMode uint8

// PinConfig holds the settings of a pin.
type PinConfig struct {
	Mode PinMode
}
