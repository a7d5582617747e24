// Looks at what start-up has done: the partitions, the heap's reach, the clocks and the FPU.
package main

import (
	"device/bl602"
	"machine"
	"unsafe"
)

//go:section .wireless_bss
var wireless [100]uint32

var (
	blocks [44]*[4096]byte
	scale  = float32(1.5)
)

func main() {
	media, found := machine.FindPartition("media")
	_, part := machine.FindPartition("med")
	println("media:", found, media.Type, media.Address, media.Size, part)
	println("flash ends at:", (machine.FlashDataEnd()-0x23000000)>>10)

	sum := uint32(0)
	for _, word := range &wireless {
		sum |= word
	}
	wireless[sum%100]++
	top := uintptr(unsafe.Pointer(&wireless)) + unsafe.Sizeof(wireless)
	println("wireless bss:", sum, (0x4204c000-top)>>10, bl602.GLB.SEAM_MISC.Get()&15)

	// More than either region holds.
	for i := range blocks {
		blocks[i] = &[4096]byte{0: byte(i), 4095: byte(i)}
	}
	intact := true
	for i, block := range blocks {
		intact = intact && block[0] == byte(i) && block[4095] == byte(i)
	}
	println("heap:", intact)

	random, _ := machine.GetRNG()
	scale += float32(random % 2 * 8)
	println("float:", int(scale*scale*4)%16)

	const pin = machine.GPIO2
	pin.Configure(machine.PinConfig{Mode: machine.PinOutput})
	set, high := pin.PortMaskSet()
	*set = high
	println("port:", pin.Get())
}
