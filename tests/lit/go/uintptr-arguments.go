// An object that //go:uintptrescapes functions know only by its address outlives the collections in the call.
// RUN: %run -target=cortex-m-qemu -gc=always %s | FileCheck %s
// RUN: %run -target=riscv-qemu -gc=always -opt=2 %s | FileCheck %s
// CHECK: call 11 12
// CHECK-NEXT: defer 21 22
// CHECK-NEXT: go 31 32
package main

import (
	"runtime"
	"unsafe"
)

var done = make(chan bool, 1)

//go:noinline
func object(value int) unsafe.Pointer {
	return unsafe.Pointer(&[8]int{7: value})
}

// Inverted, the addresses are not words that a scan of the stack could take for pointers.
//
//go:noinline
func invert(addresses []uintptr) {
	for i := range addresses {
		addresses[i] = ^addresses[i]
	}
}

//go:noinline
//go:uintptrescapes
func show(form string, addresses ...uintptr) {
	invert(addresses)
	runtime.GC()
	invert(addresses)
	print(form)
	for _, address := range addresses {
		print(" ", (*[8]int)(unsafe.Pointer(address))[7])
	}
	println()
	done <- true
}

func deferred() {
	defer show("defer", uintptr(object(21)), uintptr(object(22)))
	runtime.GC()
}

func main() {
	show("call", uintptr(object(11)), (uintptr(object(12))))
	<-done
	deferred()
	<-done
	go show("go", uintptr(object(31)), uintptr(object(32)))
	runtime.GC()
	<-done
}
