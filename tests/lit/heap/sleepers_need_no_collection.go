// What living goroutines hold brings on no collection, and is collected as usual once they have ended.
// RUN: %each_chip { %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines; }
package main

import (
	"runtime"
	"time"
)

var (
	memory runtime.MemStats
	alive  int
)

func startSleepers(count int, span time.Duration) {
	for range count {
		alive++
		go func() {
			time.Sleep(span)
			alive--
		}()
	}
	runtime.Gosched()
	runtime.ReadMemStats(&memory)
}

func main() {
	for startSleepers(50, time.Second); memory.HeapAlloc < memory.HeapSys/10*8; {
		startSleepers(50, time.Second)
	}
	// CHECK: collections 0
	println("collections", memory.NumGC)
	for alive != 0 {
		time.Sleep(100 * time.Millisecond)
	}
	runtime.GC()
	most := uint64(0)
	for range 40 {
		startSleepers(50, time.Microsecond)
		time.Sleep(time.Millisecond)
		most = max(most, memory.HeapAlloc)
	}
	// CHECK-NEXT: within the budget true
	println("within the budget", most < memory.HeapSys/2+40<<10)
}
