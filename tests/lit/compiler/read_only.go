// An initialiser hides the way to some data, which is then written. On the Pico, a write to flash would be lost.
//
// RUN: for flags in -opt=0 -opt=2 -opt=z; do %run -target=pico $flags %s | FileCheck %s || exit 1; done
package main

import (
	"reflect"
	"unsafe"
)

type plain struct{ level int }

type renamed plain

type tagged struct {
	level int `tag:"1"`
}

type word int32

var (
	byName   = &plain{1}
	byTag    = &plain{1}
	byScalar = func() *int32 { n := int32(1); return &n }()
	byArray  = []int16{1, 1}
	byNumber = [2]uint16{1, 1}
	byCast   = &[2]uint64{1, 1}
	byHeader = []int8{1, 1}
	byField  = &struct{ a, b float32 }{1, 1}

	names   = map[int]*renamed{0: (*renamed)(byName)}
	tags    = map[int]*tagged{0: (*tagged)(byTag)}
	scalars = map[int]*word{0: (*word)(byScalar)}
	arrays  = map[int]*[2]int16{0: (*[2]int16)(byArray)}
	numbers = map[int]uintptr{0: uintptr(unsafe.Pointer(&byNumber)) + 2}
	casts   = map[int]*byte{0: (*byte)(unsafe.Pointer(byCast))}
	headers = map[int]uintptr{0: (*reflect.SliceHeader)(unsafe.Pointer(&byHeader)).Data}
	fields  = map[int]*float32{0: &byField.b}
)

func main() {
	names[0].level++
	tags[0].level++
	*scalars[0]++
	arrays[0][1]++
	*(*byte)(unsafe.Pointer(numbers[0]))++
	*casts[0]++
	*(*byte)(unsafe.Pointer(headers[0]))++
	*fields[0]++
	// CHECK: 2 2 2 2 2 2 2 2
	println(byName.level, byTag.level, *byScalar, byArray[1], byNumber[1], byCast[0], byHeader[0], int(byField.b))
}
