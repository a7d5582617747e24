// Go's timers keep their promises when a more urgent thread cuts in, and when their own thread is late.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart -for=2s -stats %s 2> %t | FileCheck %s --match-full-lines || exit 1; \
// RUN:   { [ $target = bl602 ] || %masked_briefly %t; } || exit 1; done
//
// On RISC-V the whole handler of the alarm is masked, so its length depends on the number of timers.
package main

import (
	"math"
	"runtime/rt"
	"sync/atomic"
	"time"
)

var urgent = rt.NewThread(rt.Config{Priority: 1, Stack: 1024})

func spinFor(span time.Duration) {
	for start := time.Now(); time.Since(start) < span; {
	}
}

// alongside repeats `work` until `cutIn` has returned on the urgent thread.
func alongside(cutIn, work func()) {
	var done atomic.Bool
	urgent.Go(func() {
		cutIn()
		done.Store(true)
	})
	for !done.Load() {
		work()
	}
}

// Reset either moves a pending call, or promises a further one.
//
// CHECK: calls 4 of 4
func resetWhileBusy() {
	ran, promised := 0, 1
	timer := time.AfterFunc(100*time.Microsecond, func() { ran++ })
	for range 3 {
		spinFor(300 * time.Microsecond)
		if !timer.Reset(100 * time.Microsecond) {
			promised++
		}
	}
	time.Sleep(2 * time.Millisecond)
	println("calls", ran, "of", promised)
}

// CHECK-NEXT: late select ends
// CHECK-NEXT: late range ends
func lateTicker() {
	timeout := make(chan bool)
	time.AfterFunc(2*time.Millisecond, func() { close(timeout) })
	ticker := time.NewTicker(100 * time.Microsecond)
	for running := true; running; {
		spinFor(150 * time.Microsecond)
		select {
		case <-timeout:
			running = false
		case <-ticker.C:
		}
	}
	println("late select ends")
	stop := false
	go func() { stop = true }()
	for !stop {
		spinFor(150 * time.Microsecond)
		<-ticker.C
	}
	println("late range ends")
}

// CHECK-NEXT: stopped 300
func insertUnderControlLoop() {
	var done atomic.Bool
	urgent.Go(func() {
		for !done.Load() {
			time.Sleep(100 * time.Microsecond)
		}
	})
	timers := make([]*time.Timer, 300)
	for index := range timers {
		timers[index] = time.AfterFunc(time.Hour, func() {})
	}
	stopped := 0
	for _, timer := range timers {
		if timer.Stop() {
			stopped++
		}
	}
	done.Store(true)
	println("stopped", stopped)
}

// CHECK-NEXT: always pending true fired 0
// CHECK-NEXT: fired afterwards 1
func resetFromTwoThreads() {
	var fired, missed atomic.Int32
	idle := time.AfterFunc(5*time.Millisecond, func() { fired.Add(1) })
	reset := func() {
		if !idle.Reset(5 * time.Millisecond) {
			missed.Add(1)
		}
	}
	alongside(func() {
		for round := range 200 {
			time.Sleep(time.Duration(50+round%17) * time.Microsecond)
			reset()
		}
	}, reset)
	println("always pending", missed.Load() == 0, "fired", fired.Load())
	time.Sleep(10 * time.Millisecond)
	println("fired afterwards", fired.Load())
}

// CHECK-NEXT: stale values 0
func noStaleValue() {
	timer := time.NewTimer(time.Hour)
	ready := make(chan bool)
	close(ready)
	var phase atomic.Int32 // even while the timer is an hour off
	stale := 0
	alongside(func() {
		for round := range 160 {
			phase.Add(1)
			timer.Reset(50 * time.Microsecond)
			time.Sleep(time.Duration(30+round%40) * time.Microsecond)
			timer.Reset(time.Hour)
			phase.Add(1)
			time.Sleep(100 * time.Microsecond)
		}
	}, func() {
		before := phase.Load()
		select {
		case <-timer.C:
			if before%2 == 0 && phase.Load() == before {
				stale++
			}
		case <-ready:
		}
	})
	println("stale values", stale)
}

// CHECK-NEXT: ticks 3 then 3
func stopUnderUrgentReceivers() {
	var ticks atomic.Int32
	ticker := time.NewTicker(time.Hour)
	for range 2 {
		urgent.Go(func() {
			for range ticker.C {
				ticks.Add(1)
			}
		})
	}
	ticker.Reset(2 * time.Millisecond)
	time.Sleep(7 * time.Millisecond)
	ticker.Stop()
	before := ticks.Load()
	time.Sleep(5 * time.Millisecond)
	println("ticks", before, "then", ticks.Load())
}

// The longest timer is pending, so waiting for it is no deadlock. The run ends by -for.
//
// CHECK-NEXT: waiting
// CHECK-NOT: {{.+}}
func main() {
	resetWhileBusy()
	lateTicker()
	insertUnderControlLoop()
	resetFromTwoThreads()
	noStaleValue()
	stopUnderUrgentReceivers()
	println("waiting")
	<-time.After(math.MaxInt64)
}
