// A struct that reflect.StructOf makes has the methods of its embedded field.
//
// RUN: for opt in 0 2 z; do %run -target=cortex-m-qemu -opt=$opt %s | FileCheck %s || exit 1; done
package main

import "reflect"

type namer interface{ Name(suffix string) string }

type Large struct{ A, B, C string }

func (l Large) Name(suffix string) string { return l.C + suffix }

type Small uint8

func (s Small) Name(suffix string) string { return string(rune(s)) + suffix }

type Pointed struct{ Text string }

func (p *Pointed) Name(suffix string) string { return p.Text + suffix }

func embedding(name string, field any) reflect.Value {
	whole := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: name, Type: reflect.TypeOf(field), Anonymous: true},
	})).Elem()
	whole.Field(0).Set(reflect.ValueOf(field))
	return whole
}

func main() {
	// CHECK:      1 true large! large? large.
	// CHECK-NEXT: 1 true s! s? s.
	// CHECK-NEXT: 1 true pointed! pointed? pointed.
	for _, whole := range []reflect.Value{
		embedding("Large", Large{C: "large"}), embedding("Small", Small('s')), embedding("Pointed", &Pointed{"pointed"}),
	} {
		named := whole.Interface().(namer)
		bound := named.Name
		println(whole.NumMethod(), whole.Type().Implements(reflect.TypeFor[namer]()), named.Name("!"), bound("?"),
			whole.MethodByName("Name").Call([]reflect.Value{reflect.ValueOf(".")})[0].String())
	}
}
