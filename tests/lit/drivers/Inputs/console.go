// Copies a line from the console, then prints far more than its queue holds, by both ways of writing.
package main

import (
	"machine"
	"time"
)

func main() {
	machine.LED.Configure(machine.PinConfig{Mode: machine.PinOutput})
	println("early")
	time.Sleep(30 * time.Millisecond)
	println("open:", machine.Serial.DTR())
	for machine.Serial.Buffered() > 0 {
		c, _ := machine.Serial.ReadByte()
		machine.Serial.WriteByte(c)
	}
	time.Sleep(20 * time.Millisecond)
	for line := range 20 {
		println("printed line", line, "of twenty, which fill the queue many times")
	}
	var long [300]byte
	for i := range long {
		long[i] = '0' + byte(i/30)
	}
	long[299] = '\n'
	machine.Serial.Write(long[:])
	machine.LED.High()
	panic("last words")
}
