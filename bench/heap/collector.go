// How the collector's costs grow, in simulated time.
package main

import (
	"runtime"
	"time"
	"weak"
)

type node struct {
	next  *node
	value int32
}

var (
	live    *node
	pool    []node
	objects []*int32
	handles []weak.Pointer[int32]
	garbage []byte
	buffers [][]byte
)

// timed runs the work on an empty heap.
func timed(work func(int), n int) time.Duration {
	live, pool, objects, handles, buffers = nil, nil, nil, nil, nil
	for range 3 {
		runtime.GC()
	}
	start := time.Now()
	work(n)
	return time.Since(start)
}

func printRatio(what string, base, other time.Duration) {
	tenths := (other*10 + base/2) / base
	print(what, ": ", base.Microseconds(), " µs and ", other.Microseconds(), " µs, ratio ", tenths/10, ".", tenths%10, "\n")
}

func tenfold(what string, n int, work func(int)) {
	printRatio(what, timed(work, n), timed(work, 10*n))
}

// Each of the next three makes n things and collects with them live. The first two then collect with them dead.

func weakPointers(n int) {
	objects, handles = make([]*int32, n), make([]weak.Pointer[int32], n)
	for i := range objects {
		objects[i] = new(int32)
		handles[i] = weak.Make(objects[i])
	}
	runtime.GC()
	objects = nil
	runtime.GC()
}

func finalizers(n int) {
	objects = make([]*int32, n)
	for i := range objects {
		objects[i] = new(int32)
		runtime.SetFinalizer(objects[i], func(*int32) { n-- })
	}
	runtime.GC()
	objects = nil
	for n != 0 {
		runtime.GC()
	}
}

func interiorPointers(n int) {
	pool = make([]node, n)
	for i := range pool {
		pool[i].next = &pool[n-1-i]
	}
	runtime.GC()
}

// churn fills that share of the heap with a list of the smallest objects, which are the slowest to mark, and
// times a megabyte of garbage in objects of 8 to 128 bytes.
func churn(percentLive uint64) time.Duration {
	timed(func(int) {}, 0)
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	for range (m.HeapSys*percentLive/100 - m.HeapAlloc) / 8 {
		live = &node{next: live}
	}
	runtime.GC()
	start := time.Now()
	for bytes, size := 0, 0; bytes < 1<<20; bytes += size {
		size = size%128 + 8
		garbage = make([]byte, size)
	}
	return time.Since(start)
}

// turnover fills that share of the heap with buffers of 8 to 507 bytes, and times 4,000 seeded replacements.
func turnover(percentLive uint64) time.Duration {
	timed(func(int) {}, 0)
	seed := uint32(1)
	below := func(limit int) int {
		seed = seed*1664525 + 1013904223
		return int(seed>>16) * limit >> 16
	}
	var m runtime.MemStats
	buffers = make([][]byte, 0, 1000)
	for runtime.ReadMemStats(&m); m.HeapAlloc < m.HeapSys*percentLive/100; {
		size := 8 + below(500)
		buffers = append(buffers, make([]byte, size))
		m.HeapAlloc += uint64(size+7) &^ 7
	}
	start := time.Now()
	for range 4000 {
		buffer := &buffers[below(len(buffers))]
		size := len(*buffer)
		*buffer = nil
		*buffer = make([]byte, size)
	}
	return time.Since(start)
}

func pause(n int) time.Duration {
	timed(func(n int) {
		for range n {
			live = &node{next: live}
		}
	}, n)
	start := time.Now()
	runtime.GC()
	return time.Since(start)
}

func main() {
	printRatio("pause with 1,000 and 10,000 objects live", pause(1000), pause(10000))
	tenfold("300 and 3,000 weak pointers", 300, weakPointers)
	tenfold("200 and 2,000 finalizers", 200, finalizers)
	tenfold("1,000 and 10,000 interior pointers", 1000, interiorPointers)
	printRatio("garbage with 50% and 90% live", churn(50), churn(90))
	printRatio("replacements with 50% and 90% live", turnover(50), turnover(90))
}
