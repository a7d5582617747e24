// An empty tail points into its array, since an address just past it would keep the next object alive.
//
// RUN: for opt in 0 2 z; do %run -target=cortex-m-qemu -opt=$opt %s | FileCheck %s || exit 1; done
package main

import "unsafe"

var array [10]int32

var n = len(array)

func inside[T any](p *T) bool {
	return uintptr(unsafe.Pointer(p))-uintptr(unsafe.Pointer(&array)) < unsafe.Sizeof(array)
}

func main() {
	whole, text := array[:], unsafe.String((*byte)(unsafe.Pointer(&array)), 4*n)
	// CHECK: true true true true true true
	println(inside(unsafe.SliceData(array[10:])), inside(unsafe.SliceData(whole[n:])), inside(unsafe.SliceData(whole[n:n:n])),
		inside(unsafe.SliceData(whole[3:][7:])), inside(unsafe.StringData(text[4*n:])), inside(unsafe.StringData(text[40:])))
	// A tail with room left still starts where it should.
	// CHECK-NEXT: true
	println(&whole[9:9][:1][0] == &array[9])
}
