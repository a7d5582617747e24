package main

import (
	"runtime"
	"runtime/volatile"
)

// message takes several steps to move. All its words follow from the first, so a torn one shows.
type message [5]uint32

func numbered(n uint32) message { return message{n, 3 * n, 5 * n, 7 * n, 9 * n} }

// number is 0 for the zero value.
func (m message) number() uint32 {
	expect(m == numbered(m[0]), "a value was torn")
	return m[0]
}

// expectEachOnce requires the messages to be those numbered from 1 up, in any order.
func expectEachOnce(messages []message) {
	seen := 0
	for _, m := range messages {
		seen |= 1 << m.number()
	}
	expect(seen == 2<<len(messages)-2, "a value was lost, or came twice")
}

// park starts a goroutine and lets it run until it waits.
func park(f func()) {
	go f()
	runtime.Gosched()
}

// settle lets the goroutines of this thread that are ready run.
func settle() {
	runtime.Gosched()
	runtime.Gosched()
}

// scribble overwrites the stack below its caller.
//
//go:noinline
func scribble() {
	var words [40]uint32
	for i := range words {
		volatile.StoreUint32(&words[i], 0xDEADBEEF)
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
