//go:build handlers

package main

import (
	"machine"
	"runtime"
	"unsafe"
)

// Where a scenario has several variants, the variant is the channel's capacity.
var channelScenarios = []scenario{
	{"channel/receive", 3, func() {
		c := newChannel(variant)
		var got [2]message
		race(func() { got[0] = <-c; got[1] = <-c },
			anywhere(func() { send(c, numbered(1)) }),
			anywhere(func() { send(c, numbered(2)) }))
		expectEachOnce(got[:])
		expectUnused(c)
	}},
	{"channel/send", 3, func() {
		c := filled(variant)
		got := make([]message, variant+2)
		race(func() { c <- numbered(uint32(variant + 1)); c <- numbered(uint32(variant + 2)) },
			anywhere(func() { receive(c, &got[0]) }),
			anywhere(func() { receive(c, &got[1]) }))
		for i := range variant {
			got[2+i] = <-c
			expect(got[2+i].number() == uint32(3+i), "values left out of order")
		}
		expectEachOnce(got)
		expectUnused(c)
	}},
	{"channel/send-to-waiting-receivers", 2, func() {
		c := newChannel(variant)
		var got [3]message
		for i := range got {
			park(func() { got[i] = <-c })
		}
		race(func() { c <- numbered(1) },
			anywhere(func() { send(c, numbered(2)) }),
			anywhere(func() { send(c, numbered(3)) }))
		settle()
		expectEachOnce(got[:])
		expectUnused(c)
	}},
	{"channel/receive-from-waiting-senders", 3, func() {
		c := filled(variant)
		got := make([]message, variant+3)
		for i := range 3 {
			park(func() { c <- numbered(uint32(variant + 1 + i)) })
		}
		race(func() { got[0] = <-c },
			anywhere(func() { receive(c, &got[1]) }),
			anywhere(func() { receive(c, &got[2]) }))
		for i := 3; i < len(got); i++ {
			got[i] = <-c
			expect(got[i].number() == uint32(i+1), "senders were served out of order")
		}
		expectEachOnce(got)
		expectUnused(c)
	}},
	{"channel/last-free-cell", 1, func() {
		c := newChannel(2)
		c <- numbered(9)
		var sent [3]bool
		attempt := func(i int) func() { return func() { sent[i] = trySend(c, numbered(uint32(i))) } }
		race(attempt(0), anywhere(attempt(1)), anywhere(attempt(2)))
		expect(count(sent[:]...) == 1 && len(c) == 2, "not exactly one sender got the cell")
		expect((<-c).number() == 9 && sent[(<-c).number()], "the buffer holds another value")
		expectUnused(c)
	}},
	{"channel/last-value", 1, func() {
		c := filled(1)
		var got [3]message
		attempt := func(i int) func() { return func() { tryReceive(c, &got[i]) } }
		race(attempt(0), anywhere(attempt(1)), anywhere(attempt(2)))
		expect(got[0].number()+got[1].number()+got[2].number() == 1, "not exactly one receiver got the value")
		expectUnused(c)
	}},
	{"channel/length", 1, func() {
		c := newChannel(2)
		look := func() { expect(len(c) >= 1 && len(c) <= 2 && cap(c) == 2, "len is out of range") }
		c <- numbered(1)
		race(func() {
			for n := range uint32(3) {
				c <- numbered(n + 2)
				expect((<-c).number() == n+1, "values left out of order")
			}
		}, anywhere(look))
	}},
	{"channel/close-wakes-receivers", 1, func() {
		c := newChannel(0)
		var open [3]bool
		got := [3]message{numbered(1), numbered(1), numbered(1)}
		wait := func(i int) func() { return func() { got[i], open[i] = <-c } }
		park(wait(0))
		park(wait(1))
		race(func() { close(c) }, threaded(wait(2)))
		settle()
		expect(got == [3]message{} && open == [3]bool{}, "a closed channel gave a value")
	}},
	{"channel/close-while-receiving", 2, func() {
		c := filled(variant)
		received := 0
		race(func() {
			for m := range c {
				received++
				expect(m.number() == 1, "a closed channel gave a value")
			}
		}, anywhere(func() { close(c) }))
		expect(received == variant, "closing lost a buffered value")
	}},
	{"channel/close-while-sending", 2, func() {
		c := newChannel(variant)
		var got, left message
		var refused bool
		race(func() { refused = panics(func() { c <- numbered(1) }) },
			anywhere(func() { close(c) }),
			anywhere(func() { tryReceive(c, &got) }))
		left = <-c
		expect(count(refused, got.number() == 1, left.number() == 1) == 1, "a send must panic or arrive")
	}},
	{"channel/close-with-waiting-senders", 2, func() {
		c := filled(variant)
		var refused [2]bool
		var got [2]message
		for i := range refused {
			park(func() { refused[i] = panics(func() { c <- numbered(7) }) })
		}
		race(func() { close(c) },
			anywhere(func() { tryReceive(c, &got[0]) }),
			anywhere(func() { tryReceive(c, &got[1]) }))
		settle()
		arrived := count(got[0].number() != 0, got[1].number() != 0) + len(c)
		expect(arrived+count(refused[:]...) == variant+2, "a send must panic or arrive")
	}},
	{"channel/close-twice", 1, func() {
		c := newChannel(0)
		var refused [2]bool
		park(func() { <-c })
		attempt := func(i int) func() { return func() { refused[i] = panics(func() { close(c) }) } }
		race(attempt(0), threaded(attempt(1)))
		expect(count(refused[:]...) == 1, "not exactly one close panicked")
	}},
	{"channel/request-and-reply", 2, func() {
		requests, replies := newChannel(variant), newChannel(variant)
		serve := func() { replies <- numbered((<-requests).number() + 10) }
		race(func() {
			for n := range uint32(2) {
				requests <- numbered(n)
				expect((<-replies).number() == n+10, "the reply is not to the request")
			}
		}, threaded(serve), threaded(serve))
		expectUnused(requests)
		expectUnused(replies)
	}},
	{"goroutine/start-and-end", 1, func() {
		done := newChannel(3)
		start := func(n uint32) func() { return func() { startOnThread(func() { done <- numbered(n) }) } }
		race(func() { start(1)(); go func() { done <- numbered(2) }(); runtime.Gosched() }, threaded(start(3)))
		expectEachOnce([]message{<-done, <-done, <-done})
	}},
	// The buffers are on stacks that goroutines share, and the bus goes to each in turn.
	{"goroutine/share-a-bus", 1, func() {
		const device = 0x50
		expect(machine.I2C0.Configure(machine.I2CConfig{Frequency: 400 * machine.KHz}) == nil, "I2C has no pins")
		read := func(register uint8) {
			var reply [2]byte
			err := machine.I2C0.ReadRegister(device, register, reply[:])
			expect(err == nil && reply == [2]byte{register + 1, register + 2}, "I2C read other bytes than the device has")
		}
		go read(1)
		race(func() { read(4) }, threaded(func() { read(7) }))
	}},
	{"goroutine/yield-and-exit", 1, func() {
		c := newChannel(0)
		var got [2]message
		for i := range got {
			park(func() {
				var m message
				defer func() { got[i] = m }()
				m = <-c
				runtime.Goexit()
			})
		}
		race(settle, anywhere(func() { send(c, numbered(1)) }), anywhere(func() { send(c, numbered(2)) }))
		settle()
		expectEachOnce(got[:])
	}},
}

//export explore_watch_channel
func watchChannel(c unsafe.Pointer)

// The kernel's checks go on reading these after the scenario has dropped them.
var watchedChannels []chan message

// newChannel makes one whose queues are checked at each cut and at the end.
func newChannel(capacity int) chan message {
	c := make(chan message, capacity)
	watchedChannels = append(watchedChannels, c)
	watchChannel(rawChannel(c))
	return c
}

// filled returns a full channel of the messages numbered from 1.
func filled(capacity int) chan message {
	c := newChannel(capacity)
	for n := range uint32(capacity) {
		c <- numbered(n + 1)
	}
	return c
}

// expectUnused requires that the channel holds no value, and that nobody is left waiting for it.
func expectUnused(c chan message) {
	var m message
	expect(len(c) == 0 && !tryReceive(c, &m), "a channel has a value left")
	expect(trySend(c, m) == (cap(c) != 0) && len(c) == min(cap(c), 1), "a channel has a receiver left")
}
