package main

import (
	"runtime/volatile"
	"unsafe"
)

// The top of main's stack stays in place while it waits, and the rest is copied to the heap. These scenarios
// move a value's place through that boundary, so that it lies above it, across it and below it.
var valueScenarios = append([]scenario{
	{"value/each-size-at-the-boundary", largestValue + 1, func() { race(exchangeAroundBoundary) }},
	{"value/typed-at-each-depth", 8, func() {
		race([...]func(){
			exchangeAtEachDepth[struct{}], exchangeAtEachDepth[uint8], exchangeAtEachDepth[[3]uint8],
			exchangeAtEachDepth[uint32], exchangeAtEachDepth[uint64], exchangeAtEachDepth[[7]uint16],
			exchangeAtEachDepth[[25]uint32], exchangeAtEachDepth[[160]uint32],
		}[variant])
	}},
}, append(selectsAlone, valueRaces...)...)

const largestValue = 640

// boundaryFrom gives the boundary's address, less this one.
//
//export explore_boundary_from
//go:noescape
func boundaryFrom(address *byte) int

// heightAboveBoundary is that of the caller's frame, or a little less.
//
//go:noinline
func heightAboveBoundary() int {
	var marker byte
	return -boundaryFrom(&marker)
}

// Go's types cannot give a channel for every size, but the runtime's own functions can.

//go:linkname makeChannel runtime.chanMake
func makeChannel(size uintptr, layout unsafe.Pointer, capacity int) unsafe.Pointer

//go:linkname sendBytes runtime.chanSend
func sendBytes(channel, value unsafe.Pointer)

//go:linkname receiveBytes runtime.chanReceive
func receiveBytes(channel, value unsafe.Pointer) bool

// pattern has no zeros, and no two neighbours that are equal.
var pattern = func() (bytes [largestValue + 1]byte) {
	for i := range bytes {
		bytes[i] = byte(1 + i%251)
	}
	return bytes
}()

// aroundBoundary calls use with places for a value on main's stack: one that ends at the boundary, three that
// lie across it, and one that starts there. It leaves out those that would reach more than some 300 bytes above.
//
//go:noinline
func aroundBoundary(size int, use func(place []byte)) {
	if heightAboveBoundary() > 350 {
		aroundBoundary(size, use)
	} else {
		inBufferAcross(size, use)
	}
	levels.Set(0)
}

//go:noinline
func inBufferAcross(size int, use func(place []byte)) {
	var buffer [1000]byte
	boundary := boundaryFrom(&buffer[0])
	expect(boundary >= largestValue && boundary <= len(buffer)-100, "the buffer does not cross the boundary")
	for _, below := range [...]int{size, size - 1, size / 8 * 4, 1, 0} {
		if start := boundary - below; start+size <= len(buffer) {
			use(buffer[start : start+size])
		}
	}
}

// The partner is a new goroutine, which takes the stack once main waits.

func receiveInto(c unsafe.Pointer, place []byte) {
	clear(place)
	go sendBytes(c, unsafe.Pointer(&pattern))
	receiveBytes(c, unsafe.Pointer(unsafe.SliceData(place)))
	expect(hasPattern(place), "main received other bytes than were sent")
}

var landing [largestValue]byte

func sendFrom(c unsafe.Pointer, place []byte) {
	copy(place, pattern[:])
	clear(landing[:len(place)])
	go func() { scribble(); receiveBytes(c, unsafe.Pointer(&landing)) }()
	sendBytes(c, unsafe.Pointer(unsafe.SliceData(place)))
	expect(hasPattern(landing[:len(place)]), "other bytes arrived than main sent")
}

func exchangeAroundBoundary() {
	c := makeChannel(uintptr(variant), nil, 0)
	aroundBoundary(variant, func(place []byte) { receiveInto(c, place); sendFrom(c, place) })
}

func bytesOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

func hasPattern(bytes []byte) bool { return string(bytes) == string(pattern[:len(bytes)]) }

// A store to this after a call keeps that from becoming a jump.
var levels volatile.Register32

// atEachDepth calls f ever deeper, until all of its frame is below the boundary.
//
//go:noinline
func atEachDepth(f func()) {
	f()
	if heightAboveBoundary() > -32 {
		atEachDepth(f)
	}
	levels.Set(0)
}

func patterned[T any]() (v T) {
	copy(bytesOf(&v), pattern[:])
	return v
}

func exchangeAtEachDepth[T any]() {
	c := make(chan T)
	atEachDepth(func() {
		go func() { c <- patterned[T]() }()
		v := <-c
		expect(hasPattern(bytesOf(&v)), "main received other bytes than were sent")
		go func() {
			v := <-c
			expect(hasPattern(bytesOf(&v)), "other bytes arrived than main sent")
		}()
		c <- v
	})
}
