// Many small tables that each point to a variable fit in flash, and not on the heap.
package main

type Glyph struct {
	bits [2048]byte
	uses *int
}

var font [140]*Glyph

func init() {
	for i := range font {
		g := &Glyph{uses: new(int)}
		g.bits[0], g.bits[2047] = byte(i), 1
		font[i] = g
	}
}

var sink []byte

func main() {
	sink = make([]byte, 100)
	font[0], font[1] = font[1], font[0]
	sum := 0
	for _, g := range font {
		*g.uses++
		sum += int(g.bits[0]) + *g.uses
	}
	println(sum, len(sink))
}
