// Hardware and C use these buffers after Go's last mention of them. -gc=always spoils one that is freed.
//
// RUN: for target in cortex-m0-qemu riscv-qemu; do for opt in 0 2 z; do \
// RUN:   %run -target=$target -opt=$opt -gc=always %s | FileCheck %s --match-full-lines || exit 1; done; done
package main

/*
#include <setjmp.h>
#include <stdint.h>

void collectForC(void);

static volatile uintptr_t source;

static int transfer(const uint8_t* buffer) {
	source = (uintptr_t)buffer;
	collectForC();
	return *(const uint8_t*)source;
}

static jmp_buf point;

static int jump_back(const uint8_t* buffer) {
	if (setjmp(point)) return buffer[0];
	collectForC();
	longjmp(point, 1);
}
*/
import "C"

import (
	"runtime"
	"runtime/volatile"
	"unsafe"
)

// It stands for a DMA channel's register, which the collector does not read.
var source volatile.Register32

var litter []byte

//go:noinline
func fresh(first byte) []byte {
	litter = make([]byte, 64)
	made := litter
	litter = nil
	made[0] = first
	return made
}

//export collectForC
func collect() { runtime.GC() }

//go:noinline
func finish() byte {
	collect()
	return *(*byte)(unsafe.Pointer(uintptr(source.Get())))
}

//go:noinline
func sendAndWait(buffer []byte) byte {
	collect()
	source.Set(uint32(uintptr(unsafe.Pointer(&buffer[0]))))
	return finish()
}

//go:noinline
func addressOf(buffer []byte) uint32 {
	return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(buffer))))
}

//go:noinline
func start(buffer []byte) {
	address := addressOf(buffer)
	source.Set(address)
}

//go:noinline
func callerWaits() byte {
	start(fresh(2))
	return finish()
}

func main() {
	println(sendAndWait(fresh(1)))                   // CHECK: 1
	println(callerWaits())                           // CHECK-NEXT: 2
	println(C.transfer((*C.uint8_t)(&fresh(3)[0])))  // CHECK-NEXT: 3
	println(C.jump_back((*C.uint8_t)(&fresh(4)[0]))) // CHECK-NEXT: 4
}
