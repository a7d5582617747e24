// An atomic.Value is whole for a thread on either core, and its first store masks interrupts only briefly.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart -stats %s 2> %t | FileCheck %s --match-full-lines || exit 1; \
// RUN:   %masked_briefly %t || exit 1; done
package main

import (
	"runtime"
	"runtime/rt"
	"sync/atomic"
	"time"
	"unsafe"
)

//export vole_go_cores
func cores() int

var counters [300]atomic.Value

func countAll() {
	for index := range counters {
		for {
			old := counters[index].Load()
			count, _ := old.(int)
			if counters[index].CompareAndSwap(old, count+1000) {
				break
			}
		}
		new(atomic.Value).Store(&counters[index])
		if index%100 == 0 {
			runtime.GC()
		}
	}
}

func report(misuse func()) {
	defer func() { println(recover().(string)) }()
	misuse()
}

func main() {
	rt.SetTimeSlice(29 * time.Microsecond)
	done := make(chan bool)
	rt.NewThread(rt.Config{Core: cores() - 1, Stack: 1024}).Go(func() {
		countAll()
		done <- true
	})
	countAll()
	<-done
	wrong := 0
	for index := range counters {
		if counters[index].Load() != 2000 {
			wrong++
		}
	}
	// CHECK: wrong 0
	println("wrong", wrong)

	var value atomic.Value
	var none *int
	// CHECK-NEXT: true false true true true
	println(value.Load() == nil, value.CompareAndSwap("a", "b"), value.Swap(none) == nil, value.Load() == none,
		value.CompareAndSwap(none, &wrong))
	// CHECK-NEXT: sync/atomic: store of inconsistently typed value into Value
	report(func() { value.Store(1) })
	// CHECK-NEXT: sync/atomic: swap of nil value into Value
	report(func() { value.Swap(nil) })

	// A number is kept in the place of a pointer, and must not be taken for the address of any global.
	var number atomic.Value
	middle := uint32(uintptr(unsafe.Pointer(&counters)))
	for stored := middle - 4096; stored != middle+8192; stored++ {
		number.Store(stored)
		if number.Load() != stored {
			wrong++
		}
	}
	// CHECK-NEXT: wrong 0
	println("wrong", wrong)
}
