// An urgent thread serves a pin and a bus while the main thread computes without a pause.
package main

import (
	"machine"
	"runtime/rt"
	"sync/atomic"
	"time"
)

var rounds atomic.Int32

func serve() {
	const pin = machine.Pin(2)
	pin.Configure(machine.PinConfig{Mode: machine.PinInputPullup})
	machine.I2C0.Configure(machine.I2CConfig{})
	for {
		pin.WaitForEdge(machine.PinFalling)
		var reply [1]byte
		err := machine.I2C0.ReadRegister(0x50, byte(rounds.Load()), reply[:])
		time.Sleep(time.Millisecond)
		println("read:", err == nil, reply[0])
		rounds.Add(1)
	}
}

func main() {
	rt.NewThread(rt.Config{Priority: 1}).Go(serve)
	for rounds.Load() < 2 {
	}
	println("done")
}
