// A table points to a large buffer, and the two do not fit on the heap together.
package main

type Device struct {
	table [25000]uint32
	frame []byte
}

var dev = &Device{table: [25000]uint32{5: 1, 24999: 2}, frame: make([]byte, 153600)}
var sink []int16
var at = 5

func main() {
	dev.frame[at] = byte(dev.table[at])
	at++
	println(dev.frame[5])
	sink = make([]int16, 20000)
	if len(sink) < at {
		dev = nil
	}
	println(len(sink))
}
