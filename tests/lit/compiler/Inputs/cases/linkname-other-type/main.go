// The two ends of a //go:linkname disagree about the type that a pointer leads to.
package main

import _ "unsafe"

type seen struct{ a, b int16 }
type written struct{ x, y int16 }

var table = []seen{{1, 2}, {3, 4}}
var kept *written

func keep(p *written) { kept = p }

//go:linkname lend main.keep
func lend(p *seen)

func main() {
	lend(&table[len(table)-1])
	kept.y = 9
	println(table[1].b)
}
