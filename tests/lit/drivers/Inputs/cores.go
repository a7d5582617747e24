// Both cores share the buses, the converter and a pin, while garbage is collected and flash is written.
package main

import (
	"machine"
	"runtime"
	"runtime/rt"
	"time"
)

const button = machine.Pin(2)

func work(id byte, results chan<- bool) {
	ok := true
	button.WaitForLow()
	for round := range byte(25) {
		out := make([]byte, 1+int(round)*7%40)
		for i := range out {
			out[i] = id*64 + round + byte(i)
		}
		var in [40]byte
		back := in[:len(out)]
		ok = ok && machine.SPI0.Tx(out, back) == nil && string(back) == string(out)
		clear(back)
		ok = ok && machine.I2C0.WriteRegister(0x50, id*64, out) == nil &&
			machine.I2C0.ReadRegister(0x50, id*64, back) == nil && string(back) == string(out)
		ok = ok && machine.ADC{Pin: machine.ADC0 + machine.Pin(id%2)}.Get()>>14 == 1+2*uint16(id%2)
		if round%10 == id {
			runtime.GC()
			_, err := machine.Flash.WriteAt(out, int64(id)*1024+int64(round/10)*64)
			machine.Flash.ReadAt(back, int64(id)*1024+int64(round/10)*64)
			ok = ok && err == nil && string(back) == string(out)
		}
	}
	button.WaitForHigh()
	results <- ok
}

func main() {
	button.Configure(machine.PinConfig{Mode: machine.PinInputPullup})
	machine.I2C0.Configure(machine.I2CConfig{Frequency: machine.MHz})
	machine.SPI0.Configure(machine.SPIConfig{Frequency: 8 * machine.MHz})
	results := make(chan bool)
	other := rt.NewThread(rt.Config{Core: 1})
	other.Go(func() { work(0, results) })
	other.Go(func() { work(1, results) })
	go work(2, results)
	go work(3, results)
	start := time.Now()
	println(<-results, <-results, <-results, <-results, time.Since(start) > 100*time.Millisecond)
}
