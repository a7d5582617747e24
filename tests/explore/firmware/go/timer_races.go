//go:build handlers

package main

import (
	"sync/atomic"
	"time"
)

var timerRaces = []scenario{
	{"timer/reset-against-reset", 1, func() {
		start := time.Now()
		t := newCountedTimer(beat)
		raceTimed(t.reset, anywhere(t.reset), anywhere(t.reset))
		expect(t.owed.Load() == 1 || time.Since(start) >= beat, "Reset found a timer expired before its time")
		t.expectBalance()
	}},
	{"timer/reset-against-stop", 2, func() {
		t := newCountedTimer(beat)
		actions := [2]func(){t.reset, t.stop}
		raceTimed(actions[variant], anywhere(actions[1-variant]), anywhere(actions[variant]))
		t.expectBalance()
	}},
	{"timer/reset-while-firing", 1, func() {
		t := newCountedTimer(beat / 2)
		raceTimed(func() { time.Sleep(beat) }, anywhere(t.reset), anywhere(t.stop))
		t.expectBalance()
	}},
	{"timer/among-many", 1, func() {
		var timers [6]*countedTimer
		for i := range timers {
			timers[i] = newCountedTimer(beat/2 + time.Duration(i*5%6)*beat/6)
		}
		race(func() { timers[0].reset(); timers[2].stop() },
			anywhere(func() { timers[1].stop(); timers[3].reset() }),
			anywhere(func() { timers[0].stop(); timers[4].reset() }))
		for _, t := range timers {
			t.expectBalance()
		}
	}},
	{"timer/sleep-on-each-thread", 1, func() {
		sleeper := func(delay time.Duration) func() {
			return func() {
				start := time.Now()
				time.Sleep(delay)
				expect(time.Since(start) >= delay, "a sleep ended early")
			}
		}
		raceTimed(sleeper(beat), threaded(sleeper(beat/2)), threaded(sleeper(time.Microsecond)))
	}},
	{"timer/stop-leaves-no-value", 2, func() {
		t := time.NewTimer(time.Duration(variant) * beat)
		var stopped, received bool
		var when time.Time
		actions := [2]func(){
			func() { received = tryReceive(t.C, &when) },
			func() { stopped = t.Stop() },
		}
		raceTimed(actions[variant], anywhere(actions[1-variant]))
		expect(stopped != received, "a timer must be stopped or received")
		time.Sleep(2 * beat)
		expect(!tryReceive(t.C, &when), "a stopped timer gave a value")
	}},
	{"timer/reset-leaves-no-value", 1, func() {
		t := time.NewTimer(0)
		var prevented bool
		var received [2]bool
		var when [2]time.Time
		race(func() { received[0] = tryReceive(t.C, &when[0]) },
			anywhere(func() { prevented = t.Reset(time.Hour) }),
			anywhere(func() { received[1] = tryReceive(t.C, &when[1]) }))
		expect(count(prevented, received[0], received[1]) == 1, "a timer must be reset or received")
		expect(!tryReceive(t.C, &when[0]) && t.Stop(), "a timer that was reset gave its old value")
	}},
	{"timer/reset-while-awaited", 1, func() {
		t := time.NewTimer(time.Hour)
		var received atomic.Int32
		park(func() { <-t.C; received.Add(1) })
		raceTimed(func() { t.Reset(2 * beat); settle() },
			anywhere(func() { t.Reset(beat) }),
			anywhere(func() { t.Reset(3 * beat) }))
		time.Sleep(4 * beat)
		expect(received.Load() == 1, "the waiter missed its timer")
	}},
	{"timer/two-receivers", 1, func() {
		t, quit := time.NewTimer(beat), make(chan struct{})
		var received atomic.Int32
		wait := func() {
			select {
			case <-t.C:
				received.Add(1)
				close(quit)
			case <-quit:
			}
		}
		raceTimed(wait, threaded(wait))
		expect(received.Load() == 1, "a timer fired twice")
	}},
	{"timer/ticker", 1, func() {
		start := time.Now()
		t := time.NewTicker(beat)
		var when time.Time
		var stolen bool
		raceTimed(func() { <-t.C; <-t.C },
			anywhere(func() { stolen = tryReceive(t.C, &when) }),
			anywhere(func() { t.Reset(beat) }))
		expect(time.Since(start) >= time.Duration(2+count(stolen))*beat, "a ticker gave one beat twice")
		t.Stop()
	}},
	{"timer/ticker-stop", 1, func() {
		t := time.NewTicker(beat)
		var when time.Time
		time.Sleep(beat)
		raceTimed(func() { tryReceive(t.C, &when) }, anywhere(t.Stop))
		time.Sleep(2 * beat)
		expect(!tryReceive(t.C, &when), "a stopped ticker gave a value")
	}},
	{"timer/clock-never-goes-back", 1, func() {
		start := time.Now()
		var latest atomic.Int64
		look := func() {
			before := latest.Load()
			now := int64(time.Since(start))
			expect(now >= before, "the clock went back")
			latest.Store(now)
		}
		raceTimed(func() { look(); look() }, anywhere(look), anywhere(look))
	}},
}
