// What an initialiser allocated is collected like anything else. Each object here takes a fifth of the RAM.
//
// RUN: for flags in -opt=0 -opt=2 -opt=z -gc=always; do %run -target=pico $flags %s | FileCheck %s || exit 1; done
package main

import "runtime"

const size = 50_000

type node struct {
	next  *node
	bytes []byte
	last  *byte
}

func ring() *node {
	first := &node{bytes: make([]byte, size)}
	first.next = &node{next: first, last: &first.bytes[size-1]}
	first.bytes[0], first.bytes[size-1] = 1, 2
	return first
}

var (
	linked      = ring()
	mapped      = map[string][]byte{"a": make([]byte, size)}
	boxed   any = &[size]byte{3}
	counter     = func() func() byte { own := make([]byte, size); return func() byte { own[7]++; return own[7] } }()
	later   [4][]byte
)

func main() {
	runtime.GC()
	*linked.next.last++
	mapped["a"][5] = 6
	boxed.(*[size]byte)[0]++
	counter()
	// CHECK: 1 3 true 6 4 2
	println(linked.bytes[0], linked.bytes[size-1], linked.next.next == linked, mapped["a"][5], boxed.(*[size]byte)[0], counter())
	linked, boxed, counter = nil, nil, nil
	delete(mapped, "a")
	for i := range later {
		later[i] = make([]byte, size)
	}
	// CHECK-NEXT: 50000
	println(len(later[3]))
}
