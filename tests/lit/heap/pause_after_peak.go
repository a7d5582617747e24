// A survivor at the very end of the heap leaves little room for the mark stack. That must not lengthen the pause
// by much.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: done
package main

import (
	"runtime"
	"time"
)

type item struct{ p *int32 }
type node struct {
	val  *item
	next *node
}

var (
	head   *node
	blocks [400][]byte
)

// pause builds a list of 7,000 nodes, which is under half of a Pico's heap, and times one collection.
//
//go:noinline
func pause() time.Duration {
	for range 7000 {
		head = &node{&item{}, head}
	}
	start := time.Now()
	runtime.GC()
	took := time.Since(start)
	for n := head; n != nil; n, n.next = n.next, nil {
	}
	head = nil
	runtime.GC()
	return took
}

// peak fills the heap once, and keeps only the last block.
//
//go:noinline
func peak() {
	var m runtime.MemStats
	n := 0
	for ; n < len(blocks); n++ {
		if runtime.ReadMemStats(&m); m.HeapIdle < 1024 {
			break
		}
		blocks[n] = make([]byte, 1000)
	}
	clear(blocks[:n-1])
	runtime.GC()
}

func main() {
	before := pause()
	peak()
	after := pause()
	if after > 2*before {
		println("the pause grew from", before.Milliseconds(), "ms to", after.Milliseconds(), "ms")
	}
	println("done")
}
