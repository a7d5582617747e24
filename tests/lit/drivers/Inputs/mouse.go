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
	m.WheelDown()
	time.Sleep(5 * time.Millisecond)
	println("moved")
}
