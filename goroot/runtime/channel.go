package runtime

import (
	"internal/abi"
	"unsafe"
)

// channel is the kernel's GoChannel. It is made here so that a global one can be made at build time.
type channel struct {
	// Waiting goroutines are roots already, so the collector need not see these two.
	receivers, senders uintptr
	elemSize           uintptr
	count              int
	capacity           int
	first              int
	closed             bool
	holdsPointers      bool
	buffer             unsafe.Pointer
	timer              unsafe.Pointer
}

type selectCase struct {
	channel *channel
	value   unsafe.Pointer
	send    bool
}

//export vole_go_send
//go:noescape
func kernelSend(c *channel, value unsafe.Pointer) (open uint32)

//export vole_go_receive
//go:noescape
func kernelReceive(c *channel, value unsafe.Pointer) (open uint32)

//export vole_go_close
//go:noescape
func kernelClose(c *channel) bool

//export vole_go_select
//go:noescape
func kernelSelect(cases *selectCase, count int, block bool) int

// A channel that never leaves its goroutine may lie on the stack: nobody else can touch it while that waits.
func chanMake(elemSize uintptr, layout abi.Layout, capacity int) *channel {
	c := &channel{elemSize: elemSize, capacity: capacity, holdsPointers: layout != nil}
	if capacity != 0 {
		if capacity < 0 || !arrayFits(uintptr(capacity), elemSize) {
			panicMakeChannel()
		}
		c.buffer = alloc(elemSize*uintptr(capacity), layout)
	}
	return c
}

func panicClosedSend() { panicPlain("send on closed channel") }

// These two add no frame for a waiting goroutine to save.

//go:inline
func chanSend(c *channel, value unsafe.Pointer) {
	if kernelSend(c, value) == 0 {
		panicClosedSend()
	}
}

//go:inline
func chanReceive(c *channel, value unsafe.Pointer) bool { return kernelReceive(c, value) != 0 }

func chanClose(c *channel) {
	if c == nil {
		panicPlain("close of nil channel")
	}
	if !kernelClose(c) {
		panicPlain("close of closed channel")
	}
}

// A timer's channel appears to have no buffer.

func chanLen(c *channel) int {
	if c == nil || c.timer != nil {
		return 0
	}
	return loadCount(&c.count)
}

func chanCap(c *channel) int {
	if c == nil || c.timer != nil {
		return 0
	}
	return c.capacity
}

// loadCount reads afresh each time, as a handler or another thread may change the count.
//
//export vole_go_load_count
//go:noescape
func loadCount(count *int) int

func chanSelect(cases []selectCase, block bool) (chosen int, received bool) {
	first := unsafe.SliceData(cases)
	result := kernelSelect(first, len(cases), block)
	chosen, open := result>>1, result&1 != 0
	if chosen < 0 {
		return -1, false
	}
	send := (*selectCase)(unsafe.Add(unsafe.Pointer(first), uintptr(chosen)*unsafe.Sizeof(*first))).send
	if send && !open {
		panicClosedSend()
	}
	return chosen, open && !send
}
