// Package sync, timers, and the collector's API.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"weak"
)

func locks() {
	var (
		group   sync.WaitGroup
		rw      sync.RWMutex
		once    sync.Once
		readers atomic.Int64
		most    int64
		counter int
	)
	for id := range 8 {
		group.Go(func() {
			once.Do(func() { runtime.Gosched(); counter += 100 })
			for range 5 {
				if id%4 == 0 {
					rw.Lock()
					seen := counter + int(readers.Load())*1000
					runtime.Gosched()
					counter = seen + 1
					rw.Unlock()
				} else {
					rw.RLock()
					most = max(most, readers.Add(1))
					runtime.Gosched()
					readers.Add(-1)
					rw.RUnlock()
				}
			}
		})
	}
	group.Wait()
	println("counter", counter, "readers overlap", most > 1)

	condition := sync.NewCond(new(sync.Mutex))
	tickets := 0
	for range 3 {
		group.Go(func() {
			condition.L.Lock()
			defer condition.L.Unlock()
			for tickets == 0 {
				condition.Wait()
			}
			tickets--
		})
	}
	runtime.Gosched()
	tickets = 1
	condition.Signal()
	runtime.Gosched()
	tickets += 2
	condition.Broadcast()
	group.Wait()
	println("tickets", tickets)
}

func timers() {
	// An expired timer that nobody has received from can still be stopped, and leaves no value.
	timer := time.NewTimer(time.Millisecond)
	time.Sleep(2 * time.Millisecond)
	println("stopped", timer.Stop(), len(timer.C), cap(timer.C))

	// A reset reaches a goroutine that already waits.
	start := time.Now()
	timer.Reset(time.Hour)
	time.AfterFunc(time.Minute, func() { timer.Reset(time.Minute) })
	<-timer.C
	println("reset after", time.Since(start)/time.Second)

	// A slow receiver loses beats, and the ticker keeps its phase.
	start = time.Now()
	ticker := time.NewTicker(10 * time.Millisecond)
	time.Sleep(35 * time.Millisecond)
	first, second := <-ticker.C, <-ticker.C
	println("beats at", first.Sub(start)/time.Millisecond, second.Sub(start)/time.Millisecond)

	// These would need ten times the smallest board's RAM if they were not collected.
	ready := make(chan bool, 1)
	for range 5000 {
		ready <- true
		select {
		case <-time.After(time.Hour):
		case <-ready:
		}
	}
	println("cancelled", time.AfterFunc(time.Millisecond, func() { panic("ran") }).Stop())
	time.Sleep(2 * time.Millisecond)
}

type resource struct {
	id   int
	next *resource
}

var events = make(chan int, 4)

//go:noinline
func abandon() weak.Pointer[resource] {
	inner := &resource{id: 2}
	outer := &resource{id: 1, next: inner}
	runtime.SetFinalizer(inner, func(r any) int { events <- r.(*resource).id; return 0 })
	runtime.SetFinalizer(outer, func(r *resource) { events <- r.id*10 + r.next.id })
	runtime.AddCleanup(inner, func(code int) { events <- code }, 3)
	runtime.AddCleanup(inner, func(code int) { events <- code }, 4).Stop()
	return weak.Make(outer)
}

var sink []byte

func collector() {
	pointer := abandon()
	for range 5 {
		runtime.GC()
	}
	println("finalized", len(events), <-events, <-events, <-events, pointer.Value() == nil)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 100 {
		sink = make([]byte, 1000)
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	println("allocated", after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc,
		after.HeapAlloc < before.HeapAlloc+4000)
}

// CHECK:      counter 110 readers overlap true
// CHECK-NEXT: tickets 0
// CHECK-NEXT: stopped true 0 0
// CHECK-NEXT: reset after 120
// CHECK-NEXT: beats at 10 40
// CHECK-NEXT: cancelled true
// CHECK-NEXT: finalized 3 12 2 3 true
// CHECK-NEXT: allocated 100 100000 true
func main() {
	locks()
	timers()
	collector()
}
