// Sleeps across the wraps of the hardware's counter: 512 seconds on the nRF52840, and 71 minutes on the RP2040.
package main

import (
	"machine"
	"time"
)

func main() {
	pin := machine.Pin(2)
	pin.Configure(machine.PinConfig{Mode: machine.PinInputPulldown})
	machine.LED.Configure(machine.PinConfig{Mode: machine.PinOutput})
	start := time.Now()
	// No timer is pending meanwhile.
	pin.WaitForHigh()
	println("seconds:", (time.Since(start)+time.Second/2)/time.Second)
	time.Sleep(2400 * time.Second)
	machine.LED.High()

	for delay := time.Duration(0); delay < 200*time.Microsecond; delay += 1300 {
		before := time.Now()
		time.Sleep(delay)
		if slept := time.Since(before); slept < delay || slept > delay+150*time.Microsecond {
			println("asked for", delay, "and slept", slept)
		}
	}
	println("done")
}
