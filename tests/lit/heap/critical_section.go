// Between interrupt.Disable and Restore nothing else runs on this core, even if the code there allocates while
// another thread is in the middle of a collection. The sections take many times what the reserve holds.
// RUN: %each_chip { %run -target=$target -serial=uart -for=5s %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: torn: 0
//
// What the reserve cannot give is waited for, unless a handler of the program's own could run meanwhile.
// RUN: %each_chip { %run -target=$target -serial=uart -for=5s -ldflags='-X main.needsMutex=1' %s | FileCheck %s; }
// RUN: %run -target=pico -serial=uart -for=5s %s %S/Inputs/handler.cpp | FileCheck %s
// RUN: %exit_with 2 %run -target=pico -serial=uart -for=5s -ldflags='-X main.needsMutex=1' %s %S/Inputs/handler.cpp \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// REFUSED: fatal error: a critical section needs the heap while another thread has it
package main

import (
	"runtime/interrupt"
	"runtime/rt"
	"runtime/volatile"
	"time"
	"weak"
)

var a, b volatile.Register32
var queue []byte
var garbage []byte

type node struct{ next *node }

var (
	slowToMark *node
	handle     weak.Pointer[byte]

	needsMutex string
)

func main() {
	rt.SetCeiling(1)
	for range 3000 {
		slowToMark = &node{slowToMark}
	}
	torn := 0
	done := make(chan bool)
	rt.NewThread(rt.Config{Stack: 1024}).Go(func() {
		for {
			if a.Get() != b.Get() {
				state := interrupt.Disable()
				if a.Get() != b.Get() {
					torn++
				}
				interrupt.Restore(state)
			}
			garbage = make([]byte, 300)
		}
	})
	rt.NewThread(rt.Config{Priority: 1, Stack: 1024}).Go(func() {
		for round := range 40 {
			time.Sleep(300 * time.Microsecond)
			state := interrupt.Disable()
			a.Set(a.Get() + 1)
			queue = make([]byte, 40+round%4*500)
			if needsMutex != "" && round%4 == 0 {
				queue = make([]byte, 10000)
				handle = weak.Make(&queue[0])
			}
			b.Set(b.Get() + 1)
			interrupt.Restore(state)
		}
		done <- true
	})
	<-done
	println("torn:", torn)
}
