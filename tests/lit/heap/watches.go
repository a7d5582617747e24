// Weak pointers, finalizers, cleanups and unique handles follow a model of which objects are reachable.
// RUN: %each_chip { %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines; }
// CHECK: wrong 0
// CHECK-NEXT: outside the heap true true
// CHECK-NEXT: fields false true true
// CHECK-NEXT: unique true false false true
package main

import (
	"runtime"
	"strconv"
	"unique"
	"weak"
)

type object struct{ first, second int }

// slot holds an object, and counts the actions that are to run when that is dropped.
type slot struct {
	object    *object
	weak      weak.Pointer[int]
	name      unique.Handle[string]
	cleanups  []runtime.Cleanup
	finalized bool
}

var (
	slots           [60]slot
	dropped         []weak.Pointer[int]
	owed, run, seed uint32
	wrong           int
	global          object
)

func below(limit uint32) uint32 {
	seed = seed*1664525 + 1013904223
	return (seed >> 16 * limit) >> 16
}

func expect(holds bool) {
	if !holds {
		wrong++
	}
}

//go:noinline
func step(number int) {
	s := &slots[below(uint32(len(slots)))]
	if s.object == nil {
		s.object = &object{first: number}
		s.weak = weak.Make(&s.object.second)
		s.name = unique.Make(strconv.Itoa(number))
	}
	expect(s.weak == weak.Make(&s.object.second) && s.weak.Value() == &s.object.second)
	expect(s.name == unique.Make(strconv.Itoa(s.object.first)))
	switch below(4) {
	case 0:
		if s.finalized = !s.finalized; s.finalized {
			runtime.SetFinalizer(s.object, func(*object) { run++ })
		} else {
			runtime.SetFinalizer(s.object, nil)
		}
	case 1:
		s.cleanups = append(s.cleanups, runtime.AddCleanup(s.object, func(int) { run++ }, 0))
	case 2:
		if len(s.cleanups) != 0 {
			s.cleanups[0].Stop()
			s.cleanups = s.cleanups[1:]
		}
	default:
		owed += uint32(len(s.cleanups))
		if s.finalized {
			owed++
		}
		dropped = append(dropped, s.weak)
		*s = slot{}
	}
}

func main() {
	for number := range 1500 {
		step(number)
		if number%250 != 249 {
			continue
		}
		// A cleanup waits for the collection after its object's finalizer.
		runtime.GC()
		runtime.GC()
		expect(run == owed && owed != 0)
		for _, pointer := range dropped {
			expect(pointer.Value() == nil)
		}
	}
	println("wrong", wrong)

	runtime.SetFinalizer(&global, func(*object) {})
	runtime.AddCleanup(&global, func(int) {}, 0).Stop()
	println("outside the heap", weak.Make(&global) == weak.Make(&global), weak.Make(&global).Value() == &global)

	o := new(object)
	first, second := weak.Make(&o.first), weak.Make(&o.second)
	runtime.GC()
	println("fields", first == second, first.Value() == &o.first, second.Value() == &o.second)

	type count int
	nan := float64(wrong) / float64(wrong)
	println("unique", unique.Make(struct{}{}) == unique.Make(struct{}{}), unique.Make(nan) == unique.Make(nan),
		unique.Make[any](count(1)) == unique.Make[any](1), unique.Make(count(7)).Value() == 7)
}
