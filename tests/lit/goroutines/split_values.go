// The top of the stack is main's own, and the rest is copied away while it waits. Its values cross channels whole
// wherever that boundary cuts them, both when they move at once and, with a second thread, in steps.
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines || exit 1; done
// RUN: sed 's/^const threaded = false/const threaded = true/' %s > %t.go
// RUN: %run -target=cortex-m0-qemu %t.go | FileCheck %s --match-full-lines
package main

import (
	"runtime"
	"runtime/rt"
)

const threaded = false

type reply struct {
	text string
	err  error
}

type failure struct{}

func (failure) Error() string { return "failed" }

var wrong, calls int

//go:noinline
func at(depth int, action func()) {
	if depth == 0 {
		action()
		return
	}
	at(depth-1, action)
	calls++
}

// In each way main waits first, and its partner then finds its frames off the stack.
func cross[T comparable](name string, want T) {
	var zero T
	var direct, buffered chan T
	never := make(chan T)
	check := func(got, want T) {
		if got != want {
			wrong++
		}
	}
	ways := []func(){
		func() {
			go func() { direct <- want }()
			check(<-direct, want)
		},
		func() {
			go func() { check(<-direct, want) }()
			direct <- want
		},
		func() {
			go func() { check(<-buffered, zero); check(<-buffered, want) }()
			buffered <- zero
			buffered <- want
		},
		func() {
			go func() { direct <- want }()
			select {
			case got := <-direct:
				check(got, want)
			case <-never:
			}
		},
		func() {
			go func() { check(<-direct, want) }()
			select {
			case direct <- want:
			case <-never:
			}
		},
		func() {
			go close(direct)
			check(<-direct, zero)
		},
	}
	wrong = 0
	for depth := range 40 {
		direct, buffered = make(chan T), make(chan T, 1)
		for _, way := range ways {
			at(depth, way)
			runtime.Gosched()
		}
	}
	println(name, "wrong", wrong)
}

// CHECK: reply wrong 0
// CHECK-NEXT: bytes wrong 0
// CHECK-NEXT: words wrong 0
func main() {
	if threaded {
		rt.NewThread(rt.Config{Stack: 256})
	}
	cross("reply", reply{"hello", failure{}})
	cross("bytes", [23]byte([]byte("twenty-three characters")))
	var words [160]uint32
	for index := range words {
		words[index] = uint32(index) + 7
	}
	cross("words", words)
}
