// Waits for levels and edges on pins 2 and 3, with a callback beside the waits.
package main

import (
	"machine"
	"runtime"
	"time"
)

const first, second, output = machine.Pin(2), machine.Pin(3), machine.Pin(14)

// A closure that only the driver holds must survive collections.
func countEdges(pin machine.Pin, change machine.PinChange) *int {
	count := new(int)
	steps := make([]int, 1+int(pin))
	steps[pin] = 1
	pin.SetInterrupt(change, func(p machine.Pin) { *count += steps[p] })
	return count
}

var litter []int

func main() {
	output.Configure(machine.PinConfig{Mode: machine.PinOutput})
	first.Configure(machine.PinConfig{Mode: machine.PinInputPullup})
	second.Configure(machine.PinConfig{Mode: machine.PinInputPulldown})
	println("pulls:", first.Get(), second.Get())
	println("no pin:", machine.NoPin.Get(), machine.NoPin.SetInterrupt(machine.PinRising, nil) != nil)
	first.WaitForHigh()
	second.WaitForLow()

	rises, changes := countEdges(first, machine.PinRising), countEdges(second, machine.PinToggle)
	runtime.GC()
	for range 20 {
		litter = make([]int, 1+len(litter)%5)
	}

	// Three wait for one pin at once.
	events := make(chan string)
	go func() { first.WaitForLow(); events <- "low" }()
	go func() { first.WaitForEdge(machine.PinRising); events <- "rising" }()
	go func() { first.WaitForLow(); events <- "low" }()
	println(<-events, <-events, <-events)

	// The pulse is over before the goroutine runs.
	second.WaitForHigh()
	output.High()
	time.Sleep(5 * time.Millisecond)
	println("pulse:", second.Get(), "rises:", *rises, "changes:", *changes)

	second.SetInterrupt(0, nil)
	second.WaitForEdge(machine.PinToggle)
	println("without callback:", second.Get(), *changes)
}
