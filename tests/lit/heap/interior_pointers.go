// The nodes of a list lie in two slices. A collection takes simulated time in proportion to them, whichever way
// the pointers lead.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: done
package main

import (
	"runtime"
	"time"
)

type node struct {
	next  *node
	value int32
}

var left, right []node

func cost(n int) time.Duration {
	left, right = make([]node, n/2), make([]node, n/2)
	for i := range left {
		left[i].next = &right[len(right)-1-i]
		right[i].next = &left[i]
	}
	start := time.Now()
	runtime.GC()
	return time.Since(start)
}

func main() {
	small, large := cost(1000), cost(10*1000)
	if large > 15*small {
		println("ten times the size took", large/small, "times as long:", large.Milliseconds(), "ms")
	}
	println("done")
}
