//go:build selects

package main

import "time"

// Only goroutines and time take part in these, so they serve a program with no handlers too.
var selectsAlone = []scenario{
	{"value/select-at-each-depth", 3, func() {
		race([...]func(){selectAtEachDepth[[3]uint8], selectAtEachDepth[message], selectAtEachDepth[[160]uint32]}[variant])
	}},
	{"select/goroutine-or-timeout", 1, func() {
		c := make(chan message)
		var got message
		var sent bool
		limit := time.After(beat)
		go func() { sent = trySend(c, numbered(1)) }()
		raceTimed(func() {
			select {
			case got = <-c:
			case <-limit:
			}
		})
		settle()
		expect(sent == (got.number() == 1), "sender and select disagree")
	}},
	{"select/timer-moved-by-goroutine", 2, func() {
		t, quit := time.NewTimer(beat), make(chan struct{})
		var prevented, received bool
		go func() {
			if variant == 0 {
				prevented = t.Stop()
			} else {
				prevented = t.Reset(time.Hour)
			}
			close(quit)
		}()
		raceTimed(func() {
			select {
			case <-t.C:
				received = true
			case <-quit:
			}
		})
		<-quit
		expect(prevented != received, "a timer must be stopped or received")
	}},
}

func trySend[T any](c chan T, v T) bool {
	select {
	case c <- v:
		return true
	default:
		return false
	}
}

func tryReceive[T any](c <-chan T, v *T) bool {
	select {
	case *v = <-c:
		return true
	default:
		return false
	}
}

func selectAtEachDepth[T any]() {
	c, idle := make(chan T), make(chan T)
	atEachDepth(func() {
		go func() { c <- patterned[T]() }()
		var v T
		select {
		case v = <-idle:
		case v = <-c:
		}
		expect(hasPattern(bytesOf(&v)), "main received other bytes than were sent")
		go func() {
			v := <-c
			expect(hasPattern(bytesOf(&v)), "other bytes arrived than main sent")
		}()
		select {
		case idle <- v:
		case c <- v:
		}
	})
}
