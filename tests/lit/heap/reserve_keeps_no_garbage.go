// A thread above the ceiling makes one picture at a time, and drops it.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: picture 0
// CHECK: picture 1
// CHECK: picture 2
// CHECK: picture 3
package main

import "runtime/rt"

type picture struct {
	pixels []byte
	number int
}

var current *picture

//go:noinline
func take(n int) {
	pixels := make([]byte, 120_000)
	current = &picture{pixels, n}
	current.pixels[n] = 1
}

//go:noinline
func show() int {
	n := current.number
	current = nil
	return n
}

func main() {
	done := make(chan bool)
	rt.NewThread(rt.Config{Priority: 1, Stack: 1024}).Go(func() {
		for i := range 4 {
			take(i)
			println("picture", show())
		}
		done <- true
	})
	<-done
}
