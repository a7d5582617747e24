// Sensor prints the temperature from a TMP102 on the board's first I2C bus, once a second.
package main

import (
	"machine"
	"time"
)

const (
	address             = 0x48
	temperatureRegister = 0
)

func main() {
	bus := machine.I2C0
	if err := bus.Configure(machine.I2CConfig{Frequency: 400 * machine.KHz}); err != nil {
		panic(err)
	}
	for ; ; time.Sleep(time.Second) {
		var reply [2]byte
		if err := bus.Tx(address, []byte{temperatureRegister}, reply[:]); err != nil {
			println("no reading:", err.Error())
			continue
		}
		// In 256ths of a degree.
		raw := int16(reply[0])<<8 | int16(reply[1])
		println(int(raw)*1000/256, "millidegrees")
	}
}
