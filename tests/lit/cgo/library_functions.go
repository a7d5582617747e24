// Clang knows these functions, and gives them parameter types that their headers do not declare.
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu %s | FileCheck %s --match-full-lines
// CHECK: 7 0
package main

// #include <stdlib.h>
import "C"

func main() {
	first := (*byte)(C.malloc(1))
	*first = 7
	zeroed := C.realloc(C.calloc(2, 4), 100)
	println(*first, *(*byte)(zeroed))
	C.free(zeroed)
}
