//go:build rp2040

// Package mouse makes the board a USB mouse, beside its serial port. What happens while there is no host is dropped.
package mouse

// Button is a set of buttons.
type Button byte

const (
	Left Button = 1 << iota
	Right
	Middle
)

type mouse struct{ held Button }

// Mouse is the board's one mouse.
var Mouse = &mouse{}

func init() { startUSB() }

// Port returns the mouse.
func Port() *mouse { return Mouse }

// New returns the mouse.
func New() *mouse { return Mouse }

// step takes from a distance as much as one report holds.
func step(distance *int) int8 {
	part := max(-127, min(*distance, 127))
	*distance -= part
	return int8(part)
}

// Move moves the pointer right and down.
func (m *mouse) Move(vx, vy int) {
	for vx != 0 || vy != 0 {
		report(m.held, step(&vx), step(&vy), 0)
	}
}

// Wheel turns the wheel away from the user.
func (m *mouse) Wheel(v int) {
	for v != 0 {
		report(m.held, 0, 0, step(&v))
	}
}

// WheelUp turns the wheel one notch away from the user.
func (m *mouse) WheelUp() { m.Wheel(1) }

// WheelDown turns the wheel one notch towards the user.
func (m *mouse) WheelDown() { m.Wheel(-1) }

// Press holds buttons down.
func (m *mouse) Press(btn Button) {
	m.held |= btn
	report(m.held, 0, 0, 0)
}

// Release lets buttons go.
func (m *mouse) Release(btn Button) {
	m.held &^= btn
	report(m.held, 0, 0, 0)
}

// Click presses and releases buttons.
func (m *mouse) Click(btn Button) {
	m.Press(btn)
	m.Release(btn)
}

//export vole_usb_start
func startUSB()

//export vole_usb_mouse_report
func report(buttons Button, x, y, wheel int8)
