// Counts its own starts in flash: the first ends by a reset, the second by the watchdog.
package main

import (
	"machine"
	"time"
)

func main() {
	flash := machine.BlockDevice(machine.Flash)
	last := flash.Size() - flash.EraseBlockSize()
	var saved [6]byte
	flash.ReadAt(saved[:], last+253)
	switch {
	case string(saved[:5]) != "first":
		println("erase:", flash.EraseBlocks(last/flash.EraseBlockSize(), 1) == nil)
		_, beyond := flash.WriteAt(saved[:], flash.Size()-5)
		_, before := flash.ReadAt(saved[:], -1)
		println("outside:", beyond != nil, before != nil, flash.EraseBlocks(0, 1<<32) != nil)
		a, _ := machine.GetRNG()
		b, _ := machine.GetRNG()
		println("random:", a != b)
		id := string(machine.DeviceID())
		println("identity:", len(id) >= 6, id == string(machine.DeviceID()))
		degrees := machine.ReadTemperature() / 1000
		println("room temperature:", degrees > 15 && degrees < 35)
		// This crosses a word and a page.
		flash.WriteAt([]byte("first"), last+253)
		println("resetting")
		machine.CPUReset()
	case saved[5] == 0xff:
		flash.WriteAt([]byte("!"), last+258)
		machine.Watchdog.Configure(machine.WatchdogConfig{TimeoutMillis: 100})
		println("watchdog:", machine.Watchdog.Start() == nil)
		for range 5 {
			time.Sleep(90 * time.Millisecond)
			machine.Watchdog.Update()
		}
		println("fed")
		time.Sleep(110 * time.Millisecond)
		println("not reset")
	default:
		println("third start:", string(saved[:]))
		flash.EraseBlocks(last/flash.EraseBlockSize(), 1)
		flash.ReadAt(saved[:], last+253)
		println("erased:", saved[0], saved[5])
	}
}
