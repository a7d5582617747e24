// A func value of another type is stored through a cast, and keeps its argument.
package main

import "unsafe"

type A struct{ v [4]int }
type B struct{ w [4]int }

var kept *A

func keep(a *A) { kept = a }

var h func(*B)

//go:noinline
func callH(n int) { b := B{[4]int{n, n, n, n}}; h(&b) }

func main() {
	*(*func(*A))(unsafe.Pointer(&h)) = keep
	callH(7)
	first := kept
	callH(8)
	println(first.v[0], kept.v[0], first == kept)
}
