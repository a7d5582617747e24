// Code for a kind that no type has is dropped, but not where reflect makes the type or a method invents the kind.
//
// RUN: %run -target=riscv-qemu -dump-passes=%t %s | FileCheck %s
// RUN: grep -q main.describe %t/*-reachable.ir && lacks main.onComplex %t/*-reachable.ir
package main

import "reflect"

type disguised struct{ reflect.Type }

func (disguised) Kind() reflect.Kind { return reflect.Float32 }

func onComplex() string { return "complex" }

func describe(v reflect.Value) string {
	kind := v.Kind()
	if kind != reflect.Chan {
		switch kind {
		case reflect.Complex64:
			return onComplex()
		case reflect.Array:
			return "array"
		}
		return "other"
	}
	return "chan"
}

func main() {
	number := reflect.TypeOf(0)
	// CHECK: other array chan true
	println(describe(reflect.Zero(number)), describe(reflect.Zero(reflect.ArrayOf(2, number))),
		describe(reflect.Zero(reflect.ChanOf(reflect.BothDir, number))), isFloat(disguised{number}))
}

func isFloat(t reflect.Type) bool {
	if t.Kind() == reflect.Float32 {
		return true
	}
	return false
}
