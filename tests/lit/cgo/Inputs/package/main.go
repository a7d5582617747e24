package main

// #cgo CPPFLAGS: -Iinclude -DBOTH=50
// #cgo CFLAGS: -D LEVEL=12
// #cgo cortexm,!riscv CXXFLAGS: -DLEVEL=34
// #cgo windows CFLAGS: -not-for-this-target
// #cgo LDFLAGS: -lm
// #include "shared.h"
// static inline int own(void) { return 1; }
import "C"

import "example.com/package/other"

var sources = [2]chan C.int{make(chan C.int), make(chan C.int)}

//export next_value
func nextValue(source C.int) C.int { return <-sources[source] }

func main() {
	println("flags", C.from_c(), C.from_cxx(), C.BOTH+6)
	println("statics", C.own(), ownOfSecondFile(), other.Own())
	println("shared", width(C.struct_Pair{low: 3, high: 10}))

	// Both goroutines wait with C frames on the stack, in turn.
	sums := [2]chan C.int{make(chan C.int), make(chan C.int)}
	for i, sum := range sums {
		go func() { sum <- C.sum_of_three(C.int(i)) }()
	}
	for i := C.int(1); i <= 3; i++ {
		sources[0] <- 10 * i
		sources[1] <- 100 * i
	}
	println("callbacks", <-sums[0], <-sums[1])
}
