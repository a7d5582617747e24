package machine

import "errors"

var (
	ErrTimeoutRNG         = errors.New("machine: RNG Timeout")
	ErrClockRNG           = errors.New("machine: RNG Clock Error")
	ErrSeedRNG            = errors.New("machine: RNG Seed Error")
	ErrInvalidInputPin    = errors.New("machine: invalid input pin")
	ErrInvalidOutputPin   = errors.New("machine: invalid output pin")
	ErrInvalidClockPin    = errors.New("machine: invalid clock pin")
	ErrInvalidDataPin     = errors.New("machine: invalid data pin")
	ErrNoPinChangeChannel = errors.New("machine: no channel available for pin interrupt")
)

// What the drivers report.
var (
	ErrInvalidPin     = errors.New("machine: the peripheral cannot use this pin")
	ErrInvalidSetting = errors.New("machine: the chip lacks this setting")
	ErrNotConfigured  = errors.New("machine: not configured")
	ErrNoDevice       = errors.New("machine: no device at this address")
	ErrRefused        = errors.New("machine: the device refused a byte")
	ErrBusFault       = errors.New("machine: the bus is held low")
	ErrTimeout        = errors.New("machine: the transfer timed out")
	ErrBusy           = errors.New("machine: in use")
	ErrTooLong        = errors.New("machine: the transfer is too long")
	ErrOutOfRange     = errors.New("machine: outside the flash for data")
)

// status is vole::Error, of firmware/drivers/types.h.
type status uint8

const (
	succeeded status = iota
	invalidPin
	invalidSetting
	notConfigured
	noDevice
	refused
	busFault
	timedOut
	busy
	tooLong
	outOfRange
)

// err is a switch, so that a program keeps only the messages that it can get and looks at.
func (s status) err() error {
	switch s {
	case succeeded:
		return nil
	case invalidPin:
		return ErrInvalidPin
	case invalidSetting:
		return ErrInvalidSetting
	case notConfigured:
		return ErrNotConfigured
	case noDevice:
		return ErrNoDevice
	case refused:
		return ErrRefused
	case busFault:
		return ErrBusFault
	case timedOut:
		return ErrTimeout
	case busy:
		return ErrBusy
	case tooLong:
		return ErrTooLong
	}
	return ErrOutOfRange
}
