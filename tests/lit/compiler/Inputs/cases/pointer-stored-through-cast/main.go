// A pointer is stored through a cast, and then written through under another type.
package main

import "unsafe"

type T struct{ a, b int16 }
type U struct{ x, y int16 }
type T2 struct{ a, b, c int16 }
type U2 struct{ x, y, z int16 }

var g = &T{1, 2}
var gs = []T2{{1, 2, 3}, {4, 5, 6}}

func main() {
	var u *U
	*(**T)(unsafe.Pointer(&u)) = g
	u.y = 9
	var us []U2
	*(*[]T2)(unsafe.Pointer(&us)) = gs
	us[1].y = 9
	println(g.b, gs[1].b)
}
