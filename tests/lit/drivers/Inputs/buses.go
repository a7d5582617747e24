// Uses I2C and SPI from several goroutines, with buffers on the stack, in flash and on the heap.
package main

import (
	"machine"
	"runtime"
	"runtime/interrupt"
	"time"
)

var (
	i2c = machine.I2C0
	// Nothing writes this, so it stays in flash, where the nRF52840's DMA cannot go.
	constant = [200]byte{0, 1, 2, 3, 100: 4, 199: 5}
	ticks    int
)

func text(err error) string {
	if err == nil {
		return "ok"
	}
	return err.Error()
}

func equal(a, b []byte) bool { return string(a) == string(b) }

// together runs three goroutines, whose stacks take turns at the same addresses.
func together(work func(id byte) bool) bool {
	results := make(chan bool)
	for id := range byte(3) {
		go func() { results <- work(id) }()
	}
	first, second, third := <-results, <-results, <-results
	return first && second && third
}

// allocations counts as testing.AllocsPerRun does. A goroutine allocates room to wait in, but only once.
func allocations(work func()) uint64 {
	const runs = 10
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range runs {
		work()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / runs
}

func useI2C() {
	println("unconfigured:", text(i2c.Tx(0x50, []byte{0}, nil)))
	println("bad pin:", text(i2c.Configure(machine.I2CConfig{SDA: 60, SCL: 61})))
	println("configure:", text(i2c.Configure(machine.I2CConfig{Frequency: 400 * machine.KHz})))
	var reply [2]byte
	println("read:", text(i2c.ReadRegister(0x50, 0xf0, reply[:])), reply[0], reply[1])
	println("missing:", text(i2c.Tx(0x51, []byte{0}, reply[:])))
	println("probe:", text(i2c.Tx(0x50, nil, nil)), "/", text(i2c.Tx(0x51, nil, nil)))

	var long [199]byte
	before := ticks
	println("long:", text(i2c.Tx(0x50, constant[:], nil)), text(i2c.ReadRegister(0x50, 0, long[:])),
		equal(long[:], constant[1:]))
	println("others ran:", ticks-before > 3)

	println("shared:", together(func(id byte) bool {
		var out, in [40]byte
		for round := range byte(3) {
			for i := range out {
				out[i] = id*64 + round + byte(i)
			}
			if i2c.WriteRegister(0x50, id*64, out[:]) != nil || i2c.ReadRegister(0x50, id*64, in[:]) != nil || in != out {
				return false
			}
		}
		return true
	}))
	println("allocations:", allocations(func() {
		var data [4]byte
		i2c.WriteRegister(0x50, 8, data[:])
		i2c.ReadRegister(0x50, 8, data[:])
	}))

	state := interrupt.Disable()
	err := i2c.ReadRegister(0x50, 0xf1, reply[:1])
	interrupt.Restore(state)
	println("masked:", text(err), reply[0])
}

// mixesLengths sends short and long transfers at a rate at which the core moves the short ones itself.
func mixesLengths(spi *machine.SPI) bool {
	spi.SetBaudRate(8 * machine.MHz)
	defer spi.SetBaudRate(1100 * machine.KHz)
	for round := range 30 {
		out := [...]byte{byte(round), 2, 3, 4, 5, 6, 7, 8, 9}
		var in [len(out)]byte
		n := round * 7 % 10
		c, err := spi.Transfer(out[0])
		if err != nil || c != out[0] || spi.Tx(out[:n], nil) != nil || spi.Tx(out[:n], in[:n]) != nil || !equal(in[:n], out[:n]) {
			return false
		}
	}
	return true
}

func useSPI() {
	spi := machine.SPI0
	println("unconfigured:", text(spi.Tx([]byte{0}, nil)))
	println("too slow:", text(spi.Configure(machine.SPIConfig{Frequency: 10})))
	println("configure:", text(spi.Configure(machine.SPIConfig{Frequency: 1100 * machine.KHz})),
		spi.GetBaudRate() >= machine.MHz && spi.GetBaudRate() <= 1100*machine.KHz)
	c, err := spi.Transfer(0xa5)
	println("byte:", text(err), c)

	println("by hand and by DMA in turn:", mixesLengths(spi))

	var echo [200]byte
	println("from flash:", text(spi.Tx(constant[:], echo[:])), echo == constant)
	println("zeros:", text(spi.Tx(nil, echo[:])), echo == [200]byte{})
	heap := make([]byte, 1000+ticks%2)
	heap[999] = 7
	before := ticks
	println("in place:", text(spi.Tx(heap, nil)), text(spi.Tx(heap, heap)), heap[999])
	println("others ran:", ticks-before > 3)

	println("shared:", together(func(id byte) bool {
		var out, in [150]byte
		for i := range out {
			out[i] = id + byte(i)
		}
		return spi.Tx(out[:], in[:]) == nil && in == out
	}))
	println("allocations:", allocations(func() {
		var data [80]byte
		spi.Tx(data[:], data[:])
	}))
}

func main() {
	time.Sleep(15 * time.Millisecond) // for a USB host
	go func() {
		for ; ; ticks++ {
			time.Sleep(time.Millisecond)
		}
	}()
	useI2C()
	useSPI()
	println("done")
}
