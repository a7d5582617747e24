// A thread that waits keeps no object alive that it has finished with, and loses none that it still needs.
//
// RUN: for target in cortex-m0-qemu cortex-m4-qemu riscv-qemu; do for opt in 0 2 z; do \
// RUN:   %run -target=$target -opt=$opt %s | FileCheck %s --match-full-lines || exit 1; done; done
package main

import (
	"runtime"
	"runtime/rt"
	"time"
	"weak"
)

type object struct {
	value int
	next  *object
}

var (
	watched weak.Pointer[object]
	total   int
)

//go:noinline
func fresh(value int) *object {
	o := &object{value: value}
	watched = weak.Make(o)
	return o
}

//go:noinline
func report(name string) {
	time.Sleep(20 * time.Millisecond)
	runtime.GC()
	println(name, watched.Value() != nil)
}

//go:noinline
func work(o *object, depth int) {
	if depth == 0 {
		time.Sleep(time.Millisecond)
	} else {
		work(o, depth-1)
	}
	total += o.value
	o.next = o
}

func main() {
	jobs, done := make(chan *object), make(chan bool)
	var signal rt.Signal
	thread := rt.NewThread(rt.Config{Priority: 1})
	thread.Go(func() {
		work(<-jobs, 4)
		done <- true
		o := <-jobs
		signal.Wait()
		work(o, 2)
		done <- true
		signal.Wait()
		// With a second goroutine, the frames go to the heap.
		go func() {
			for range jobs {
			}
		}()
		work(fresh(100), 6)
		done <- true
		signal.Wait()
	})

	jobs <- fresh(1)
	<-done
	report("finished with") // CHECK: finished with false
	jobs <- fresh(10)
	report("still needed") // CHECK-NEXT: still needed true
	signal.Wake()
	<-done
	report("after a signal") // CHECK-NEXT: after a signal false
	signal.Wake()
	<-done
	report("in a copy") // CHECK-NEXT: in a copy false
	jobs <- fresh(0)
	report("dropped by its receiver") // CHECK-NEXT: dropped by its receiver false

	// Now the main thread waits, and the other collects.
	work(fresh(1000), 3)
	thread.Go(func() {
		report("on the main thread") // CHECK-NEXT: on the main thread false
		done <- true
	})
	<-done
	println(total) // CHECK-NEXT: 4735
}
