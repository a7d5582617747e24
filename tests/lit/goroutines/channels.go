// Channels and select, with values and frames of many sizes moving while goroutines are off the stack.
// RUN: %each_target { %run -target=$target %s | FileCheck %s --match-full-lines; }
// RUN: %run -target=cortex-m-qemu -gc=always %s | FileCheck %s --match-full-lines
package main

import (
	"iter"
	"runtime"
)

type parcel struct {
	id    int
	label *string
	body  [9]uint16
}

func wrap(id int) parcel {
	label := string(rune('a' + id%26))
	return parcel{id, &label, [9]uint16{8: uint16(id)}}
}

func (p parcel) intact() bool {
	return *p.label == string(rune('a'+p.id%26)) && p.body[8] == uint16(p.id)
}

// relay waits at the bottom of a recursion whose frames must all come back.
func relay(depth int, in <-chan parcel, out chan<- parcel) int {
	local := [3]float32{float32(depth), 1, 2}
	if depth == 0 {
		for p := range in {
			out <- p
		}
		close(out)
		return 0
	}
	return relay(depth-1, in, out) + int(local[depth%1])
}

func chain() {
	first := make(chan parcel)
	last := first
	sums := make(chan int, 12)
	for depth := range 12 {
		in, out := last, make(chan parcel, depth%3)
		go func() { sums <- relay(depth, in, out) }()
		last = out
	}
	go func() {
		for id := range 40 {
			first <- wrap(id)
		}
		close(first)
	}()
	next, total := 0, 0
	for p := range last {
		if p.id == next && p.intact() {
			next++
		}
	}
	for range 12 {
		total += <-sums
	}
	println("relayed", next, "frames", total)
}

// Selects on both sides, leaving queues from every position.
func crossedSelects() {
	a, b, done := make(chan int), make(chan int, 1), make(chan struct{})
	totals := make(chan int)
	for range 5 {
		go func() {
			total := 0
			for {
				select {
				case v := <-a:
					total += v
				case v := <-b:
					total += v
				case <-done:
					totals <- total
					return
				}
			}
		}()
	}
	for v := 1; v <= 200; v++ {
		select {
		case a <- v:
		case b <- v:
		}
	}
	for len(b) > 0 {
		runtime.Gosched()
	}
	close(done)
	total := 0
	for range 5 {
		total += <-totals
	}
	println("selected", total)
}

func fairness() {
	open := make(chan int)
	close(open)
	var never chan int
	firsts := 0
	for range 1000 {
		select {
		case <-open:
			firsts++
		case <-never:
		case never <- 1:
		case <-open:
		}
	}
	println("fair", firsts > 420 && firsts < 580)

	own := make(chan int)
	go func() { <-own }()
	select {
	case own <- 1:
		println("not its own partner")
	case <-own:
	}
}

func failure(f func()) (message string) {
	defer func() { message = recover().(error).Error() }()
	f()
	return
}

func closing() {
	c := make(chan int)
	go close(c)
	println(failure(func() { c <- 1 }))
	println(failure(func() { close(c) }))
	d := make(chan string)
	go close(d)
	value, ok := "stale", true
	value, ok = <-d
	println("closed gives", len(value), ok)
}

// Each goroutine has its own chain of deferred calls, although their frames share addresses.
func deferring() {
	results := make(chan int, 3)
	for id := range 3 {
		go func() {
			defer func() {
				runtime.Gosched()
				code, _ := recover().(int)
				results <- code
			}()
			runtime.Gosched()
			if id == 0 {
				runtime.Goexit()
			}
			panic(id)
		}()
	}
	println("recovered", <-results, <-results, <-results)
}

func pulling() {
	next, stop := iter.Pull(func(yield func(int) bool) {
		defer println("sequence ended")
		for n := 1; yield(n * n); n++ {
		}
	})
	a, _ := next()
	b, _ := next()
	stop()
	_, more := next()
	println("pulled", a, b, more)
}

// CHECK:      relayed 40 frames 286
// CHECK-NEXT: selected 20100
// CHECK-NEXT: fair true
// CHECK-NEXT: not its own partner
// CHECK-NEXT: send on closed channel
// CHECK-NEXT: close of closed channel
// CHECK-NEXT: closed gives 0 false
// CHECK-NEXT: recovered 0 1 2
// CHECK-NEXT: sequence ended
// CHECK-NEXT: pulled 1 4 false
// CHECK-NEXT: goroutines 1
func main() {
	chain()
	crossedSelects()
	fairness()
	closing()
	deferring()
	pulling()
	runtime.Gosched()
	println("goroutines", runtime.NumGoroutine())
}
