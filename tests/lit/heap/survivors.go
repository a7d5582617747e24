// Small records that live long, made between scratch objects that do not, leave room for a large buffer.
// RUN: %each_chip { %run -target=$target -serial=uart %s | FileCheck %s; }
// CHECK-COUNT-6: frame 65536
package main

import "runtime"

type record[Payload any] struct {
	next    *record[Payload]
	payload Payload
}

var (
	log            any
	scratch, frame []byte
)

//go:noinline
func try[Payload any](records, scratchBytes, scratchesPerRecord int) {
	var head *record[Payload]
	for range records {
		for range scratchesPerRecord {
			scratch = make([]byte, scratchBytes)
		}
		head = &record[Payload]{next: head}
		log = head
	}
	frame = make([]byte, 64<<10)
	println("frame", len(frame))
	log, scratch, frame = nil, nil, nil
	runtime.GC()
}

func main() {
	try[int](400, 1500, 1)
	try[int](2000, 100, 2)
	try[int](400, 8, 100)
	try[[8]int](300, 4000, 1)
	try[[24]int](150, 700, 5)
	try[[24]int](400, 200, 8)
}
