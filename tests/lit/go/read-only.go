// Tables that nothing writes stay in flash, where a write would be lost. Each of the others is written in
// another roundabout way.
//
// RUN: %run -target=cortex-m-qemu -dump-passes=%t %s | FileCheck %s
// RUN: FileCheck --check-prefix=IR %s < %t/*-read-only.ir
package main

import (
	"reflect"
	"unsafe"
)

type glyph struct{ rows []byte }

type font struct{ glyphs []glyph }

func (f *font) find(index int) *glyph { return &f.glyphs[index] }

type finder interface{ find(int) *glyph }

// IR-DAG: const @{{.*}} [21]uint8
// IR-DAG: const @{{.*}} [22]uint8
var (
	gamma = []byte{20: 1}
	small = font{[]glyph{{[]byte{21: 2}}}}
)

func last(rows []byte) byte { return rows[len(rows)-1] }

type source interface{ bytes() []byte }

type byMethod struct{}

func (byMethod) bytes() []byte { return tables[0] }

type byMethodValue interface{ more() []byte }

func (byMethod) more() []byte { return methodValue }

var (
	tables      = [][]byte{{1}}
	methodValue = []byte{1}
	returned    = []byte{1}
	captured    = []byte{1}
	copied      = []glyph{{[]byte{1}}}
	sent        = []byte{1}
	mapped      = []byte{1}
	keyed       = []byte{1}
	asserted    = []byte{1}
	punned      = []byte{1}
	reflected   = []byte{1}
	recovered   = []byte{1}
	appended    = []byte{1, 1}
	deferred    = []byte{1}
	initialised = func() func() byte { own := []byte{1}; return func() byte { own[0]++; return own[0] } }()
)

func get() []byte { return returned }

func bump(rows []byte) { rows[0]++ }

func throughLanguage() {
	bump(source(byMethod{}).bytes())
	more := byMethodValue(byMethod{}).more
	bump(more())
	bump([]func() []byte{get}[0]())
	held := captured
	func() { held[0]++ }()
	var copies [1]glyph
	copy(copies[:], copied)
	bump(copies[0].rows)
	bump(any(asserted).([]byte))
	_ = append(appended[:0], 2)
	defer bump(deferred)
	defer func() { bump(recover().([]byte)) }()
	panic(recovered)
}

func throughRuntime() {
	queue := make(chan []byte, 1)
	queue <- sent
	bump(<-queue)
	bump(map[int][]byte{0: mapped}[0])
	for key := range map[*byte]bool{&keyed[0]: true} {
		*key++
	}
	*(*byte)(unsafe.Pointer((*reflect.SliceHeader)(unsafe.Pointer(&punned)).Data))++
	reflect.ValueOf(reflected).Index(0).SetUint(2)
}

func main() {
	throughLanguage()
	throughRuntime()
	// CHECK: 1 2
	println(last(gamma), last(finder(&small).find(0).rows))
	// CHECK-NEXT: 2 2 2 2 2 2 2 2 2 2 2 2 2 2 2
	println(tables[0][0], methodValue[0], returned[0], captured[0], copied[0].rows[0], sent[0], mapped[0], keyed[0],
		asserted[0], punned[0], reflected[0], recovered[0], appended[0], deferred[0], initialised())
}
