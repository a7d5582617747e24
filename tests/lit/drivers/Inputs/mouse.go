// Drags the pointer further than one report goes, and prints beside that.
package main

import (
	"machine/usb/hid/mouse"
	"time"
)

func main() {
	m := mouse.Port()
	m.Click(mouse.Middle) // before there is a host
	time.Sleep(20 * time.Millisecond)
	m.Press(mouse.Right)
	m.Move(200, -3)
	m.Release(mouse.Right)
	m.Move(0, 50*127) // more reports than the queue holds
	m.WheelDown()
	time.Sleep(40 * time.Millisecond)
	println("moved")
}
