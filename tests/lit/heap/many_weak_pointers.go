// Making a weak pointer should not depend on how many there are.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: done
package main

import (
	"time"
	"weak"
)

var objects []*int32
var pointers []weak.Pointer[int32]

func cost(n int) time.Duration {
	objects, pointers = make([]*int32, n), make([]weak.Pointer[int32], n)
	start := time.Now()
	for i := range objects {
		objects[i] = new(int32)
		pointers[i] = weak.Make(objects[i])
	}
	return time.Since(start)
}

func main() {
	small, large := cost(300), cost(10*300)
	if large > 15*small {
		println("ten times the size took", large/small, "times as long:", large.Milliseconds(), "ms")
	}
	println("done")
}
