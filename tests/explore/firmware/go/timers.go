package main

import (
	"sync/atomic"
	"time"
)

// Only time cuts into these, so they serve a program with no handlers too.
var timerScenarios = append([]scenario{
	{"timer/sleepers", 1, func() {
		done := make(chan message, 3)
		start := time.Now()
		sleeper := func(n uint32) {
			time.Sleep(time.Duration(n) * beat / 3)
			expect(time.Since(start) >= time.Duration(n)*beat/3, "a sleep ended early")
			done <- numbered(n)
		}
		var got [3]message
		raceTimed(func() {
			go sleeper(3)
			go sleeper(1)
			sleeper(2)
			got = [3]message{<-done, <-done, <-done}
		})
		expectEachOnce(got[:])
	}},
	{"timer/wake-during-exchange", 1, func() {
		c := make(chan uint32)
		for n := range uint32(2) {
			park(func() { time.Sleep(beat); c <- 10 << n })
		}
		go func() { c <- 1; c <- 2 }()
		raceTimed(func() { expect(<-c+<-c+<-c+<-c == 33, "a value was lost, or came twice") })
	}},
	{"timer/callback-falls-due", 2, func() {
		t := newCountedTimer(beat)
		if variant == 0 {
			raceTimed(t.stop)
		} else {
			raceTimed(t.reset)
		}
		t.expectBalance()
	}},
}, timerRaces...)

// countedTimer checks the law of AfterFunc: each start leads to one call, unless a later Stop or Reset
// reports that it prevented that.
type countedTimer struct {
	timer *time.Timer
	owed  atomic.Int32
}

func newCountedTimer(delay time.Duration) *countedTimer {
	t := new(countedTimer)
	t.owed.Store(1)
	t.timer = time.AfterFunc(delay, func() { t.owed.Add(-1) })
	return t
}

func (t *countedTimer) reset() {
	if !t.timer.Reset(beat) {
		t.owed.Add(1)
	}
}

func (t *countedTimer) stop() {
	if t.timer.Stop() {
		t.owed.Add(-1)
	}
}

func (t *countedTimer) expectBalance() {
	time.Sleep(2 * beat)
	expect(t.owed.Load() <= 0, "a timer's function was not called")
	expect(t.owed.Load() >= 0, "a timer's function was called too often")
	expect(!t.timer.Stop(), "a timer is pending after its time")
}
