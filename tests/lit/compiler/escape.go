// A pointer to a local variable is kept by a roundabout way, and must outlast the frame.
//
// RUN: for flags in -opt=0 -opt=2 -opt=z -disable-pass=all; do %run -target=cortex-m-qemu $flags %s | FileCheck %s || exit 1; done
package main

import (
	"reflect"
	"unsafe"
)

type (
	plain  = struct{ p *int }
	tagged = struct {
		p *int `tag:"1"`
	}
)

var kept *int

func keep(s tagged) { kept = s.p }

func peek(plain) {}

type keeper struct{}

func (keeper) Take(s tagged) { kept = s.p }

type peeker struct{}

func (peeker) Take(plain) {}

type (
	takesPlain  = interface{ Take(plain) }
	takesTagged = interface{ Take(tagged) }
)

func convert[To, From ~func(tagged)](f From) To { return To(f) }

type header struct{ data, length, capacity uintptr }

var (
	funcs   = []func(plain){peek, (func(plain))(keep)}
	nested  = []func() func(plain){func() func(plain) { return peek }, (func() func(plain))(func() func(tagged) { return keep })}
	inField = struct{ f func(plain) }(struct{ f func(tagged) }{keep})
	holder  = struct{ t takesTagged }{keeper{}}
	takers  = []takesPlain{peeker{}, (*struct{ t takesPlain })(&holder).t}
	loose   = func(p *int) { kept = p }
	slice   []int
)

var ways = []func(int){
	func(x int) { funcs[1](plain{&x}) },
	func(x int) { nested[1]()(plain{&x}) },
	func(x int) { inField.f(plain{&x}) },
	func(x int) { takers[1].Take(plain{&x}) },
	func(x int) { (func(plain))(convert[func(tagged)](keeper{}.Take))(plain{&x}) },
	func(x int) { (*(*func(unsafe.Pointer))(unsafe.Pointer(&loose)))(unsafe.Pointer(&x)) },
	func(x int) {
		p := &x
		*(*uintptr)(unsafe.Pointer(&kept)) = *(*uintptr)(unsafe.Pointer(&p))
	},
	func(x int) {
		own := []int{x}
		*(*header)(unsafe.Pointer(&slice)) = *(*header)(unsafe.Pointer(&own))
		kept = &slice[0]
	},
	func(x int) { kept = (*int)(unsafe.Pointer(reflect.ValueOf(&x).Pointer())) },
	func(x int) { kept = (*int)(unsafe.Pointer(reflect.ValueOf(&x).Elem().UnsafeAddr())) },
	func(x int) {
		pair := [2]int{0, x}
		kept = (*int)(unsafe.Pointer(uintptr(unsafe.Pointer(&pair)) + unsafe.Sizeof(x)))
	},
}

//go:noinline
func scribble(n int) int {
	var words [64]int
	for i := range words {
		words[i] = -n
	}
	return words[n&63]
}

func main() {
	for i, way := range ways {
		way(100 + i)
		scribble(i)
		print(*kept, " ")
	}
	// CHECK: 100 101 102 103 104 105 106 107 108 109 110
	println()
}
