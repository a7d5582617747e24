// Go stores a pointer at a fixed address, and the DMA writes there.
package main

import (
	"machine"
	"runtime/volatile"
	"unsafe"
)

type Sample struct{ l, r int16 }
type channel struct {
	from           *Sample
	to             *Sample
	count, control volatile.Register32
}

var src = []Sample{{9, 9}, {9, 9}}
var dst = []Sample{{1, 2}, {3, 4}}

func main() {
	_ = machine.LED
	(*volatile.Register32)(unsafe.Pointer(uintptr(0x4000c000))).ClearBits(1 << 2)
	c := (*channel)(unsafe.Pointer(uintptr(0x50000000)))
	c.from, c.to = &src[0], &dst[0]
	c.count.Set(2)
	c.control.Set(1 | 2<<2 | 1<<4 | 1<<5 | 0x3f<<15)
	for c.control.HasBits(1 << 24) {
	}
	println(dst[1].r)
}
