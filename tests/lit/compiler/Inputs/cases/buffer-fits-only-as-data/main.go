// A buffer fits in RAM as data, and not beside the heap's tables.
package main

var frame = make([]byte, 250000)
var sink []byte
var at = 5

func main() {
	frame[at] = 7
	at++
	frame = frame[:at]
	sink = make([]byte, 100)
	println(frame[5], len(sink))
}
