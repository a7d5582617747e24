//go:build handlers

package main

import "unsafe"

// These cut into the copying of main's frames, with the value's place across the boundary.
var valueRaces = []scenario{
	{"value/receive-while-frames-move", 2, func() {
		c := make(chan [40]byte)
		withPlaceAcross(func(place *[40]byte) {
			race(func() { receiveBytes(rawChannel(c), unsafe.Pointer(place)) },
				anywhere(func() { send(c, [40]byte(pattern[:])) }))
			expect(hasPattern(place[:]), "main received other bytes than were sent")
		})
	}},
	{"value/send-while-frames-move", 2, func() {
		c := make(chan [40]byte)
		withPlaceAcross(func(place *[40]byte) {
			var got [40]byte
			copy(place[:], pattern[:])
			race(func() { sendBytes(rawChannel(c), unsafe.Pointer(place)) }, anywhere(func() { receive(c, &got) }))
			expect(hasPattern(got[:]), "other bytes arrived than main sent")
		})
	}},
}

func rawChannel[T any](c chan T) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&c)) }

// The first variant's place is aligned, and the second's is not.
func withPlaceAcross(use func(place *[40]byte)) {
	skipped := 2 - variant
	aroundBoundary(40, func(place []byte) {
		if skipped--; skipped == -1 {
			use((*[40]byte)(place))
		}
	})
}
