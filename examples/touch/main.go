// Touch toggles a Pico's LED each time that a touch sensor on GP28 is touched. The core sleeps in between.
package main

import (
	"device/rp"
	"machine"
	"runtime/interrupt"
)

const sensor = machine.GP28

var lit bool

func onTouch(interrupt.Interrupt) {
	// An edge stays reported until a one is written to its bit.
	rp.IO_BANK0.INTR3.Set(rp.IO_BANK0_INTR3_GPIO28_EDGE_HIGH)
	lit = !lit
	machine.LED.Set(lit)
}

func main() {
	machine.LED.Configure(machine.PinConfig{Mode: machine.PinOutput})
	sensor.Configure(machine.PinConfig{Mode: machine.PinInputPulldown})

	rp.IO_BANK0.PROC0_INTE3.SetBits(rp.IO_BANK0_PROC0_INTE3_GPIO28_EDGE_HIGH)
	interrupt.New(rp.IRQ_IO_IRQ_BANK0, onTouch).Enable()
	println("waiting for a touch")
	select {}
}
