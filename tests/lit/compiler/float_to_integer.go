// A float that is out of range converts to the nearest integer of the type, and a NaN to 0. Each result is compared
// with one that is worked out from the float's bits.
//
// RUN: %each_target { for opt in 0 2; do %run -target=$target -opt=$opt %s | FileCheck %s || exit 1; done; }
package main

import (
	"math"
	"unsafe"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func nearest[T integer](x float64) T {
	width := unsafe.Sizeof(T(0)) * 8
	least, most := T(0), ^T(0)
	if most < 0 {
		least = 1 << (width - 1)
		most = ^least
	}
	bits := math.Float64bits(x)
	exponent, magnitude := int(bits>>52&0x7FF)-1023, (bits<<11 | 1<<63)
	if x != x || exponent < 0 {
		return 0
	}
	tooLarge := exponent > 63 || magnitude>>(63-exponent) > uint64(most)
	switch {
	case x < 0 && (tooLarge || least == 0):
		return least
	case x < 0:
		return -T(magnitude >> (63 - exponent))
	case tooLarge:
		return most
	}
	return T(magnitude >> (63 - exponent))
}

var checked, wrong int

func check[T integer](x float64) {
	checked += 2
	if narrow := float32(x); T(x) != nearest[T](x) || T(narrow) != nearest[T](float64(narrow)) {
		println(math.Float64bits(x), T(x), T(narrow))
		wrong++
	}
}

func checkAll(x float64) {
	for _, check := range []func(float64){
		check[int8], check[int16], check[int32], check[int64], check[uint8], check[uint16], check[uint32], check[uint64],
	} {
		check(x)
		check(-x)
	}
}

func main() {
	for power := 0.25; power < 1e21; power *= 2 {
		for _, x := range []float64{power, power - 1, power + 1, power * 1.5, math.Nextafter(power, 0), power - 0.5} {
			checkAll(x)
		}
	}
	checkAll(math.NaN())
	checkAll(math.Inf(1))
	checkAll(math.MaxFloat64)
	// CHECK: 13920 checked, 0 wrong
	println(checked, "checked,", wrong, "wrong")
}
