// Many small objects of an initialiser fit in RAM as data, and not on the heap.
package main

var counters [18000]*int

func init() {
	for i := range counters {
		counters[i] = new(int)
	}
}

var sink []byte

func main() {
	sink = make([]byte, 100)
	counters[0], counters[1] = counters[1], counters[0]
	sum := 0
	for i, c := range counters {
		*c += i
		sum += *c
	}
	println(sum, len(sink))
}
