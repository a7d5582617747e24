//go:build handlers

package main

import "time"

var selectScenarios = []scenario{
	{"select/receive-either", 2, func() {
		a, b := newChannel(variant), newChannel(variant)
		var got [2]message
		race(func() { got[0] = either(a, b); got[1] = either(a, b) },
			anywhere(func() { send(a, numbered(1)) }),
			anywhere(func() { send(b, numbered(2)) }))
		expectEachOnce(got[:])
		expectUnused(a)
		expectUnused(b)
	}},
	{"select/send-either", 1, func() {
		a, b := newChannel(0), newChannel(0)
		var got [2]message
		var tookA [2]bool
		race(func() {
			for n := range uint32(2) {
				select {
				case a <- numbered(n + 1):
					tookA[n] = true
				case b <- numbered(n + 1):
				}
			}
		}, anywhere(func() { receive(a, &got[0]) }), anywhere(func() { receive(b, &got[1]) }))
		expectEachOnce(got[:])
		expect(tookA[got[0].number()-1] && !tookA[got[1].number()-1], "select ran another case than it chose")
		expectUnused(a)
		expectUnused(b)
	}},
	{"select/both-ways-against-select", 1, func() {
		c := newChannel(0)
		var got [2]message
		meet := func(i int) func() {
			return func() {
				select {
				case c <- numbered(1):
				case got[i] = <-c:
				}
			}
		}
		race(meet(0), threaded(meet(1)))
		expect(got[0].number()+got[1].number() == 1, "not exactly one of two selects sent")
		expectUnused(c)
	}},
	{"select/crossed-against-select", 1, func() {
		a, b := newChannel(0), newChannel(0)
		var got [2]message
		meet := func(i int, out, in chan message) func() {
			return func() {
				select {
				case out <- numbered(1):
				case got[i] = <-in:
				}
			}
		}
		race(meet(0, a, b), threaded(meet(1, b, a)))
		expect(got[0].number()+got[1].number() == 1, "not exactly one of two selects sent")
		expectUnused(a)
		expectUnused(b)
	}},
	{"select/losers-leave-their-queues", 1, func() {
		a, b := newChannel(0), newChannel(0)
		var got [3]message
		for i := range got {
			park(func() { got[i] = either(a, b) })
		}
		race(func() { a <- numbered(1); settle() },
			anywhere(func() { send(b, numbered(2)) }),
			anywhere(func() { send(a, numbered(3)) }))
		settle()
		expectEachOnce(got[:])
		expectUnused(a)
		expectUnused(b)
	}},
	{"select/same-channel-twice", 1, func() {
		c := newChannel(0)
		var got [2]message
		race(func() { got[0] = either(c, c); got[1] = either(nil, c) },
			anywhere(func() { send(c, numbered(1)) }),
			anywhere(func() { send(c, numbered(2)) }))
		expectEachOnce(got[:])
		expectUnused(c)
	}},
	{"select/close-or-value", 1, func() {
		values, quit := newChannel(0), newChannel(0)
		var got message
		var sent bool
		race(func() { got = either(values, quit) },
			anywhere(func() { close(quit) }),
			anywhere(func() { sent = trySend(values, numbered(1)) }))
		expect(sent == (got.number() == 1), "sender and select disagree")
		expectUnused(values)
	}},
	{"select/default", 1, func() {
		a, b := filled(1), newChannel(1)
		var got [3]message
		race(func() {
			select {
			case got[0] = <-a:
			case got[0] = <-b:
			default:
				expect(len(a) == 0, "select took its default with a case ready")
			}
		}, anywhere(func() { tryReceive(a, &got[1]) }), anywhere(func() { trySend(b, numbered(2)) }))
		sum := got[0].number() + got[1].number()
		for tryReceive(a, &got[2]) || tryReceive(b, &got[2]) {
			sum += got[2].number()
		}
		expect(sum == 3, "a value was lost, or came twice")
	}},
	{"select/receive-or-timeout", 1, func() {
		c := newChannel(0)
		var got message
		var sent bool
		start := time.Now()
		limit := time.After(beat)
		raceTimed(func() {
			select {
			case got = <-c:
			case <-limit:
				expect(time.Since(start) >= beat, "a timer fired early")
			}
		}, anywhere(func() { sent = trySend(c, numbered(1)) }))
		expect(sent == (got.number() == 1), "sender and select disagree")
		expectUnused(c)
	}},
	{"select/send-or-timeout", 1, func() {
		c := newChannel(0)
		var got message
		var sent bool
		limit := time.After(beat)
		raceTimed(func() {
			select {
			case c <- numbered(1):
				sent = true
			case <-limit:
			}
		}, anywhere(func() { tryReceive(c, &got) }))
		expect(sent == (got.number() == 1), "receiver and select disagree")
		expectUnused(c)
	}},
	{"select/timer-brought-forward", 1, func() {
		first, second := time.NewTimer(time.Hour), time.NewTimer(time.Minute)
		raceTimed(func() {
			select {
			case <-first.C:
			case <-second.C:
				panic("a timer fired early")
			}
		}, anywhere(func() { first.Reset(beat) }), anywhere(func() { second.Stop() }))
	}},
}

func either(a, b chan message) (m message) {
	select {
	case m = <-a:
	case m = <-b:
	}
	return m
}
