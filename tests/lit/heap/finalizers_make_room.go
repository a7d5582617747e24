// Memory that only finalizers hold comes back to a goroutine that never waits, and no other goroutine runs for that.
// RUN: %each_chip { %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines; }
package main

import (
	"runtime"
	"runtime/rt"
)

type block [1000]byte

var (
	held, kept []*block
	turns      int
	count      int
	done       = make(chan bool)
)

func dropFinalized() {
	kept = nil
	for range count {
		held = append(held, new(block))
		runtime.SetFinalizer(held[len(held)-1], func(*block) {})
	}
	held = nil
}

func fill() {
	for range count {
		kept = append(kept, new(block))
	}
}

func fillAlone(who string) {
	dropFinalized()
	before := turns
	go func() { turns++ }()
	fill()
	print(who, ": kept all ", len(kept) == count, ", other turns ", turns-before)
	runtime.Gosched()
	println(" and then", turns-before)
}

func main() {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	count = int(memory.HeapSys) * 6 / 10 / len(block{})
	// CHECK: main: kept all true, other turns 0 and then 1
	fillAlone("main")
	// CHECK-NEXT: goroutine: kept all true, other turns 0 and then 1
	go func() {
		fillAlone("goroutine")
		done <- true
	}()
	<-done
	// CHECK-NEXT: thread: kept all true
	dropFinalized()
	rt.NewThread(rt.Config{Priority: 1, Stack: 1024}).Go(func() {
		fill()
		done <- true
	})
	<-done
	println("thread: kept all", len(kept) == count)
}
