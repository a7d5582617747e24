// A thread keeps its period, and talks to others, while a lower goroutine allocates without ever yielding.
// RUN: %run -target=cortex-m-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart -stats %s 2> %t | FileCheck %s && %masked_briefly %t || exit 1; done
package main

import (
	"runtime/rt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// A longer run is `-ldflags='-X main.periods=10000'`.
var periods = "200"

type node struct {
	next    *node
	payload []byte
}

var (
	kept [32]*node
	done atomic.Bool
)

func control(worst chan<- time.Duration) {
	count, _ := strconv.Atoi(periods)
	var latest time.Duration
	start := time.Now()
	for period := 1; period <= count; period++ {
		due := time.Duration(period) * time.Millisecond
		time.Sleep(due - time.Since(start))
		latest = max(latest, time.Since(start)-due)
	}
	done.Store(true)
	worst <- latest
}

func spinFor(span time.Duration) {
	for start := time.Now(); time.Since(start) < span; {
	}
}

// main holds what the top thread wants, so it must run ahead of the hog between them.
func inherit(top *rt.Thread) {
	var lock sync.Mutex
	var ready rt.Signal
	order := make(chan string, 2)
	lock.Lock()
	top.Go(func() {
		ready.Wait()
		lock.Lock()
		order <- "top"
	})
	rt.NewThread(rt.Config{Priority: 1}).Go(func() {
		select {
		case <-time.After(time.Millisecond):
		case <-make(chan int):
		}
		spinFor(5 * time.Millisecond)
		order <- "hog"
	})
	ready.Wake()
	spinFor(2 * time.Millisecond)
	lock.Unlock()
	println("first", <-order)
}

// CHECK: in time true
// CHECK: first top
func main() {
	worst := make(chan time.Duration)
	top := rt.NewThread(rt.Config{Priority: 2})
	top.Go(func() { control(worst) })
	for index := 0; !done.Load(); index++ {
		kept[index%len(kept)] = &node{&node{}, make([]byte, index%300)}
	}
	latest := <-worst
	println("at most", latest.Microseconds(), "µs late")
	println("in time", latest <= 50*time.Microsecond)
	inherit(top)
}
