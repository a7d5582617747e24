// Every kind of C name, on both architectures.
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
// RUN: %run -target=riscv-qemu -gc=always %s | FileCheck %s --match-full-lines
package main

/*
#cgo noescape sum
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BIT(n) (1u << (n))
#define MASK (BIT(31) | BIT(2))
#define BIG 0xFFFFFFFFFFFFFFFFull
#define HALF 0.5f
#define NAME "a\0" "b\n"
#define LETTER 'x'
#define REGISTER ((volatile uint32_t *)0x40001000)
#define word unsigned long
#define total sum

enum level { LOW = -1, HIGH = 7 };
typedef struct { int16_t x, y; } point;
struct node { struct node *next; int type; char tag[3]; double weight; struct tree *tree; };
struct tree { struct node root; };
typedef union { uint32_t whole; uint8_t bytes[4]; point at; } number;
struct flags { uint8_t first; unsigned ready : 1, mode : 3; int offset : 5; bool last : 1; uint64_t wide : 40; };
struct __attribute__((packed)) header { uint8_t kind; int32_t length; };
struct event { int kind; union { int key; float level; }; struct { char code; } inner; char rest[]; };
struct opaque;
typedef int (*operation)(int, int);

int counter = 3;
static const short table[] = {10, 20, 30};
static int *kept;

static int sum(const int values[], int count) { return count ? values[0] + sum(values + 1, count - 1) : 0; }
static point flip(point p) { return (point){p.y, p.x}; }
static int subtract(int a, int b) { return a - b; }
static int apply(operation f, int a, int b) { return f(a, b); }
static operation chosen = subtract;
static int count(void) { return ++counter; }
static bool flags_hold(struct flags f) { return f.first == 9 && f.ready && f.mode == 5 && f.offset == -3 && f.last && f.wide == 0xAB12345678; }
static struct header header(void) { return (struct header){1, -70000}; }
static struct opaque *nothing(void) { return NULL; }
static int fail(int number) { errno = number; return -1; }
static void succeed(void) {}
static void keep(int *p) { kept = p; }
static int read_kept(void) { return *kept; }
*/
import "C"

import (
	"syscall"
	"unsafe"
)

func constants() {
	// CHECK: 2147483652 18446744073709551615 true true 120 -1 7
	println(uint32(C.MASK), uint64(C.BIG), C.HALF == 0.5, C.NAME == "a\x00b\n", C.LETTER, C.LOW, C.enum_level(C.HIGH))
	// CHECK-NEXT: 0x40001000 true 4
	println(C.REGISTER, C.NULL == nil, unsafe.Sizeof(C.word(0)))
}

func variables() {
	C.counter += 10
	var copied [len(C.table)]C.short = C.table
	// CHECK-NEXT: 14 14 30
	println(C.count(), C.counter, copied[2])
}

func records() {
	flipped := C.flip(C.point{1, 2})
	tree := C.struct_tree{root: C.struct_node{_type: 5, weight: 1.5}}
	tree.root.tree = &tree
	// CHECK-NEXT: 2 1 5 true true
	println(flipped.x, flipped.y, tree.root.tree.root._type, unsafe.Sizeof(tree) == uintptr(C.sizeof_struct_tree), C.nothing() == nil)

	var n C.number
	*n.unionfield_whole() = 0x00040201
	// CHECK-NEXT: 2 4 false
	println(n.unionfield_bytes()[1], n.unionfield_at().y, n == C.number{})

	f := C.struct_flags{first: 9}
	f.set_bitfield_mode(0xFD)
	f.set_bitfield_ready(1)
	f.set_bitfield_offset(-3)
	f.set_bitfield_last(true)
	f.set_bitfield_wide(0xAB12345678)
	// CHECK-NEXT: true 5 -3 true true
	println(C.flags_hold(f), f.bitfield_mode(), f.bitfield_offset(), f.bitfield_last(), f.bitfield_wide() == 0xAB12345678)

	header := C.header()
	var event C.struct_event
	*event.anon0.unionfield_key() = 6
	event.inner.code = 'c'
	// CHECK-NEXT: 1 -70000 5 6 12
	println(header.kind, header.bitfield_length(), unsafe.Sizeof(header), *event.anon0.unionfield_key(), unsafe.Sizeof(event))
}

//go:noheap
func sumOnStack() C.int {
	values := [3]C.int{1, 2, 3}
	return C.sum(&values[0], 3)
}

//go:noinline
func lend() {
	value := C.int(42)
	C.keep(&value)
}

//go:noinline
func overwriteStack() {
	var values [32]C.int
	C.sum(&values[0], 32)
}

func calls() {
	// CHECK-NEXT: 6 0 5 -5
	println(sumOnStack(), C.total(nil, 0), C.apply(C.operation(C.subtract), 7, 2), C.chosen(2, 7))
	lend()
	overwriteStack()
	// CHECK-NEXT: 42
	println(C.read_kept())

	result, err := C.fail(C.ENOSYS)
	_, none := C.succeed()
	// CHECK-NEXT: -1 true true
	println(result, err == syscall.ENOSYS, none == nil)
}

func text() {
	copied := C.CString("vole")
	defer C.free(unsafe.Pointer(copied))
	bytes := C.CBytes([]byte{1, 2})
	defer C.free(bytes)
	// CHECK-NEXT: 4 vole vo 2 true
	println(C.strlen(copied), C.GoString(copied), C.GoStringN(copied, 2), C.GoBytes(bytes, 2)[1], C.GoString(nil) == "")
}

func main() {
	constants()
	variables()
	records()
	calls()
	text()
}
