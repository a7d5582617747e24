// Short-lived objects with a finalizer or a cleanup do not fill the heap, in loops that never wait.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: done
package main

import (
	"runtime"
	"runtime/rt"
)

type handle struct{ data [200]byte }

var last *handle

func main() {
	for range 2500 {
		last = new(handle)
		runtime.SetFinalizer(last, func(*handle) {})
	}
	done := make(chan bool)
	// This thread is more urgent than the one that runs them.
	rt.NewThread(rt.Config{Priority: 1, Stack: 1024}).Go(func() {
		for range 200 {
			last = new(handle)
			runtime.AddCleanup(last, func([]byte) {}, make([]byte, 3000))
		}
		done <- true
	})
	<-done
	println("done")
}
