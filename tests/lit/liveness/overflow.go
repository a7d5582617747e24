// The unwritten part of a frame is cleared only once the frame is known to fit. Otherwise that would spoil
// what lies below the stack, which here is the thread's name.
//
// RUN: for opt in 0 z; do %exit_with 2 %run -target=cortex-m0-qemu -opt=$opt %s > %t 2>&1 && FileCheck %s < %t || exit 1; done
// CHECK: fatal error: stack overflow in thread small
package main

import (
	"runtime"
	"runtime/rt"
)

var total int

//go:noinline
func sum(words []int) {
	for _, word := range words {
		total += word
	}
}

//go:noinline
func large() {
	runtime.GC()
	var a, b, c, d, e, f [60]int
	var g, h, i, j, k, l [60]int
	for _, each := range [][]int{a[:], b[:], c[:], d[:], e[:], f[:], g[:], h[:], i[:], j[:], k[:], l[:]} {
		sum(each)
	}
}

func main() {
	done := make(chan bool)
	rt.NewThread(rt.Config{Priority: 1, Stack: 512, Name: "small"}).Go(func() { large(); done <- true })
	<-done
}
