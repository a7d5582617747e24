// Each edge of pin 2 starts a round, in which pin 3 changes once. A lost wake leaves the count short.
package main

import "machine"

const start, signal = machine.Pin(2), machine.Pin(3)

func main() {
	start.Configure(machine.PinConfig{Mode: machine.PinInputPulldown})
	signal.Configure(machine.PinConfig{Mode: machine.PinInputPulldown})
	// With this, the way into the wait includes giving the stack to another goroutine.
	go func() {
		for {
			start.WaitForEdge(machine.PinToggle)
		}
	}()
	early := 0
	for round := range 2600 {
		start.WaitForEdge(machine.PinToggle)
		if signal.Get() == (round%2 == 0) {
			early++
		}
		if round%2 == 0 {
			signal.WaitForHigh()
		} else {
			signal.WaitForLow()
		}
	}
	println("every round woke; some came before the wait:", early > 0)
}
