// An allocation runs no finalizer, even in a heap that is nearly full, so a slice that both append to needs no lock.
// RUN: %run -target=pico -serial=uart %s | FileCheck %s --match-full-lines
package main

import "runtime"

type resource struct {
	id  int
	pad [100]byte
}

var ballast [300]*[1024]byte
var last *resource
var events []int32
var closed int

func main() {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	for n := range int(m.HeapSys) * 89 / 100 / 1024 {
		ballast[n] = new([1024]byte)
	}
	added, seen := 0, 0
	for round := range 1500 {
		if round%10 == 0 {
			last = &resource{id: round}
			runtime.SetFinalizer(last, func(r *resource) { events = append(events, -1); closed++ })
		}
		for i := range 20 + round%15 {
			events = append(events, int32(i))
			added++
		}
		seen += len(events)
		events = nil
		runtime.Gosched()
	}
	// CHECK: lost 0 true true
	println("lost", added+closed-seen-len(events), closed > 0, ballast[0] != nil)
}
