// reflect writes to a variable, in a program that never calls ValueOf.
package main

import "reflect"

type S struct{ A, B, C int16 }

var g = &S{1, 2, 3}

func main() {
	v := reflect.New(reflect.TypeFor[*S]())
	*v.Interface().(**S) = g
	v.Elem().Elem().Field(1).SetInt(9)
	println(g.B)
}
