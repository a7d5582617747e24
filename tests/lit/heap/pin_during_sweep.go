// A handler resets and stops an AfterFunc timer, as a debouncer does, which pins and unpins it. If the sweep
// then left the timer's mark on, the next collection would not scan it, and would free its callback.
// RUN: %run -target=pico -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: kept
package main

import (
	"runtime"
	"runtime/interrupt"
	"runtime/volatile"
	"time"
	"unsafe"
	"weak"
)

type state struct{ hits [8]int }

var (
	debounce *time.Timer
	watched  weak.Pointer[state]
	random   uint32
	armed    bool
)

func timerRegister(offset uintptr) *volatile.Register32 {
	return (*volatile.Register32)(unsafe.Pointer(0x40054000 + offset))
}

func onAlarm(interrupt.Interrupt) {
	const alarm, rawTime, raised = 0x18, 0x28, 0x34
	timerRegister(raised).Set(1 << 2)
	if armed = !armed; armed {
		debounce.Reset(time.Hour)
	} else {
		debounce.Stop()
	}
	random = random*1664525 + 1013904223
	timerRegister(alarm).Set(timerRegister(rawTime).Get() + 20 + random>>26)
}

//go:noinline
func setUp() {
	s := new(state)
	watched = weak.Make(s)
	debounce = time.AfterFunc(time.Hour, func() { s.hits[0]++ })
}

//go:noinline
func isLost() bool { return watched.Value() == nil }

//go:noinline
func wipe() {
	var words [128]volatile.Register32
	for i := range words {
		words[i].Set(0)
	}
}

func main() {
	setUp()
	timerRegister(0x2038).Set(1 << 2)
	onAlarm(interrupt.Interrupt{})
	interrupt.New(2, onAlarm).Enable()
	for n := range 2000 {
		wipe()
		runtime.GC()
		if isLost() {
			println("a live timer's callback was collected, in collection", n)
			return
		}
	}
	println("kept")
}
