// A value that is too large for registers is passed by its address, and must not change under the callee.
//
// RUN: for flags in -opt=0 -opt=2 -opt=z; do %run -target=cortex-m-qemu $flags %s | FileCheck %s || exit 1; done
package main

type large struct{ words [10]int }

var a, b large

func reset() { a.words[0], b.words[0] = 1, 2 }

func swapped(yield func(large, large) bool) { yield(b, a) }

func (l large) afterChange() int { a.words[0] = 9; return l.words[0] }

type changer interface{ afterChange() int }

func generic[T any](x T, change func()) T { change(); return x }

func main() {
	reset()
	for a, b = range swapped {
	}
	// CHECK: 2 1
	println(a.words[0], b.words[0])

	reset()
	for _, a = range swapped {
		b.words[0] = 7
	}
	pointers := []*large{&a, &b}
	for *pointers[0], *pointers[1] = range swapped {
	}
	// CHECK-NEXT: 7 1
	println(a.words[0], b.words[0])

	// As in an assignment, the second target's operands are evaluated before the first is assigned.
	reset()
	for pointers[1], *pointers[1] = range func(yield func(*large, large) bool) { yield(&a, large{}) } {
	}
	// CHECK-NEXT: 1 0
	println(a.words[0], b.words[0])

	for _, call := range []func() int{
		func() int { return a.afterChange() },
		func() int { return changer(&a).afterChange() },
		func() int { return (*large).afterChange(&a) },
		func() int { return generic(a, func() { a.words[0] = 9 }).words[0] },
		func() (n int) { defer func(l large) { n = l.words[0] }(a); a.words[0] = 9; return },
	} {
		reset()
		print(call(), " ")
	}
	// CHECK-NEXT: 1 1 1 1 1
	println()
}
