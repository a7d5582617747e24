// Each case has a pointer that looks dead at first sight. -gc=always spoils the object if it is cleared.
//
// RUN: for target in cortex-m0-qemu cortex-m4-qemu riscv-qemu; do for opt in 0 2 z; do \
// RUN:   %run -target=$target -opt=$opt -gc=always %s | FileCheck %s --match-full-lines || exit 1; done; done
package main

import (
	"runtime"
	"unsafe"
)

type node struct {
	value int
	next  *node
}

var litter *node

//go:noinline
func fresh(value int) *node {
	litter = &node{value: value}
	made := litter
	litter = nil
	return made
}

//go:noinline
func collect() { fresh(0) }

type holder struct{ n *node }

type chain struct{ h *holder }

//go:noinline
func same(h *holder) *holder { return h }

//go:noinline
func inner(c *chain) *holder { return c.h }

//go:noinline
func attach(c *chain, h *holder) { c.h = h }

// A stack object is used only through what a callee returned.
func throughResults() {
	a, b := holder{fresh(1)}, holder{fresh(2)}
	p, q := same(&a), inner(&chain{&b})
	collect()
	println(p.n.value, q.n.value) // CHECK: 1 2
}

func throughOtherObjects() {
	var c chain
	attach(&c, &holder{fresh(3)})
	copied := [8]chain{7: c}
	collect()
	index := 7 + runtime.NumGoroutine() - 1
	println(copied[index].h.n.value) // CHECK-NEXT: 3
}

func throughIntegers() {
	list := [2]*node{fresh(4), fresh(5)}
	second := (**node)(unsafe.Pointer(uintptr(unsafe.Pointer(&list)) + unsafe.Sizeof(litter)))
	collect()
	println((*second).value) // CHECK-NEXT: 5
}

func roundLoops() {
	var last holder
	p := &last
	for i := 6; i < 9; i++ {
		collect()
		if i == 8 {
			println(p.n.value) // CHECK-NEXT: 7
		}
		same(&last).n = fresh(i)
	}
}

// Only a panic leads to the deferred call and to the result.
//
//go:noinline
func neverReturns(n *node) (result *node) {
	h := holder{fresh(8)}
	result = fresh(9)
	defer func() {
		collect()
		println(h.n.value, n.value) // CHECK-NEXT: 8 10
		_ = recover()
	}()
	for i := 0; ; i++ {
		collect()
		if i == 2 {
			panic("stop")
		}
	}
}

func exits(done chan<- int) {
	h := holder{fresh(11)}
	defer func() { done <- h.n.value }()
	for {
		collect()
		runtime.Goexit()
	}
}

//go:noinline
func last(a, b, c, d, e, f, g, h, i int, n *node) int {
	collect()
	return a + b + c + d + e + f + g + h + i + n.value
}

// A tail call can leave its arguments where they are on the stack.
//
//go:noinline
func forward(a, b, c, d, e, f, g, h, i int, n *node) int {
	a += n.value
	collect()
	return last(a, b, c, d, e, f, g, h, i, n)
}

type large struct {
	h       *holder
	padding [700]int
}

//go:noinline
func wrap(h *holder) large { return large{h: h} }

func throughLargeResult() {
	h := holder{fresh(13)}
	p := wrap(&h).h
	collect()
	println(p.n.value)
}

// Thumb-2 steps through an array from the address in front of it, which both loops could share.
//
//go:noinline
func twoLoops(words []int, rounds int) (sum int) {
	for range rounds {
		for _, word := range words {
			sum += word
		}
		collect()
		for _, word := range words {
			sum ^= word << 8
		}
		collect()
	}
	return sum
}

//go:noinline
func freshWords() []int {
	words := make([]int, 90+runtime.NumGoroutine())
	words[0] = 14
	return words
}

//go:noinline
func fromTheEnd(words []int) int {
	first := unsafe.Add(unsafe.Pointer(&words[len(words)-1]), -4*(len(words)-1))
	collect()
	return *(*int)(first)
}

func main() {
	throughResults()
	throughOtherObjects()
	throughIntegers()
	roundLoops()
	println(neverReturns(fresh(10)).value) // CHECK-NEXT: 9
	done := make(chan int)
	go exits(done)
	println(<-done) // CHECK-NEXT: 11
	z := runtime.NumCPU() / 64
	println(forward(z, z, z, z, z, z, z, z, z, fresh(6))) // CHECK-NEXT: 12
	throughLargeResult()                                  // CHECK-NEXT: 13
	println(twoLoops(freshWords(), 2+z))                  // CHECK-NEXT: 28
	println(fromTheEnd(freshWords()))                     // CHECK-NEXT: 14
}
