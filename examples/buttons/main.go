// Buttons reports the four buttons of an nRF52840-DK, each from a goroutine of its own. The core sleeps until an
// interrupt wakes the goroutine whose pin has changed.
package main

import "machine"

func report(number int, button machine.Pin) {
	button.Configure(machine.PinConfig{Mode: machine.PinInputPullup})
	for {
		button.WaitForLow()
		println("button", number, "pressed")
		button.WaitForHigh()
		println("button", number, "released")
	}
}

func main() {
	go report(1, machine.BUTTON1)
	go report(2, machine.BUTTON2)
	go report(3, machine.BUTTON3)
	report(4, machine.BUTTON4)
}
