package machine

import "runtime/volatile"

// RingBuffer holds up to 128 bytes between one writer and one reader, of which one may be an interrupt handler.
type RingBuffer struct {
	bytes        [128]volatile.Register8
	added, taken volatile.Register8
}

// NewRingBuffer returns an empty buffer.
func NewRingBuffer() *RingBuffer { return &RingBuffer{} }

// Used returns how many bytes it holds.
func (rb *RingBuffer) Used() uint8 { return rb.added.Get() - rb.taken.Get() }

// Put adds a byte, and reports whether there was room.
func (rb *RingBuffer) Put(val byte) bool {
	if int(rb.Used()) == len(rb.bytes) {
		return false
	}
	added := rb.added.Get()
	rb.bytes[int(added)%len(rb.bytes)].Set(val)
	rb.added.Set(added + 1)
	return true
}

// Get takes the oldest byte, and reports whether there was one.
func (rb *RingBuffer) Get() (byte, bool) {
	if rb.Used() == 0 {
		return 0, false
	}
	taken := rb.taken.Get()
	val := rb.bytes[int(taken)%len(rb.bytes)].Get()
	rb.taken.Set(taken + 1)
	return val, true
}

// Clear drops every byte. It is for the reader.
func (rb *RingBuffer) Clear() { rb.taken.Set(rb.added.Get()) }
