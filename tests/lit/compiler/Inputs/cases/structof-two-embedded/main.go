// StructOf takes two embedded interfaces.
package main

import "reflect"

type Reader interface{ Read() int }
type Writer interface{ Write() int }

func main() {
	println(reflect.StructOf([]reflect.StructField{
		{Name: "Reader", Type: reflect.TypeFor[Reader](), Anonymous: true},
		{Name: "Writer", Type: reflect.TypeFor[Writer](), Anonymous: true},
	}).NumField())
}
