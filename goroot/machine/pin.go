//go:build vole.drivers

package machine

// PinChange says which edges count.
type PinChange uint8

// edge is vole::Edge.
type edge uint8

const (
	falling edge = 1 << iota
	rising
)

func (c PinChange) edge() (e edge) {
	if c&PinFalling != 0 {
		e |= falling
	}
	if c&PinRising != 0 {
		e |= rising
	}
	return e
}

// Set drives an output high or low.
func (p Pin) Set(high bool) { setPin(p, high) }

// High drives an output high.
func (p Pin) High() { setPin(p, true) }

// Low drives an output low.
func (p Pin) Low() { setPin(p, false) }

// Get reports whether the pin is high.
func (p Pin) Get() bool { return getPin(p) }

// WaitForLow parks the goroutine until the pin is low. A short pulse counts too.
func (p Pin) WaitForLow() { waitForPin(p, falling, true) }

// WaitForHigh parks the goroutine until the pin is high. A short pulse counts too.
func (p Pin) WaitForHigh() { waitForPin(p, rising, true) }

// WaitForEdge parks the goroutine until the next such edge.
func (p Pin) WaitForEdge(change PinChange) { waitForPin(p, change.edge(), false) }

// The driver has these too, where the collector does not look.
var pinCallbacks [pinCount]func(Pin)

// SetInterrupt calls callback at each such edge, in place of any earlier one. A nil callback ends that.
// It runs in an interrupt handler, so it must not wait or allocate.
func (p Pin) SetInterrupt(change PinChange, callback func(Pin)) error {
	if p >= pinCount {
		return ErrInvalidInputPin
	}
	setPinInterrupt(p, change.edge(), callback)
	pinCallbacks[p] = callback
	return nil
}

//export vole_pin_configure
func configurePin(pin Pin, mode PinMode)

//export vole_pin_set
func setPin(pin Pin, high bool)

//export vole_pin_get
func getPin(pin Pin) bool

//export vole_pin_wait
func waitForPin(pin Pin, e edge, orLevel bool)

//export vole_pin_set_interrupt
func setPinInterrupt(pin Pin, e edge, callback func(Pin)) status
