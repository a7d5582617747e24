// A job split over both cores takes little more than half the time, and locks hold between them.
// RUN: %run -target=pico -serial=uart %s | FileCheck %s
package main

import (
	"runtime/rt"
	"sync"
	"sync/atomic"
	"time"
)

// One copy of the code serves both runs, so that they compare.
//
//go:noinline
func hash(from, to uint32) (sum uint32) {
	for n := from; n < to; n++ {
		x := n * 2654435761
		sum += x ^ x>>15
	}
	return sum
}

// CHECK: same true, at most 0.55 true
// CHECK: counted 2000 2000
func main() {
	const size = 200_000
	start := time.Now()
	whole := hash(0, size)
	alone := time.Since(start)

	other := rt.NewThread(rt.Config{Core: 1})
	half := make(chan uint32)
	start = time.Now()
	other.Go(func() { half <- hash(size/2, size) })
	split := hash(0, size/2) + <-half
	share := 1000 * time.Since(start) / alone
	println("thousandths", share)
	print("same ", split == whole, ", at most 0.55 ", share <= 550, "\n")

	var (
		lock    sync.Mutex
		group   sync.WaitGroup
		guarded int
		counter atomic.Int64
	)
	count := func() {
		defer group.Done()
		for range 1000 {
			lock.Lock()
			guarded++
			lock.Unlock()
			counter.Add(1)
		}
	}
	group.Add(2)
	other.Go(count)
	count()
	group.Wait()
	println("counted", guarded, counter.Load())
}
