// A worker has finished with a large buffer, and waits for its next job. The chip has no room for two.
//
// RUN: for opt in 0 2 z; do %run -target=pico -opt=$opt %s | FileCheck %s --match-full-lines || exit 1; done
// RUN: %exit_with 2 %run -target=pico -disable-pass=dead-pointers %s 2>&1 | FileCheck %s --check-prefix=WITHOUT
// WITHOUT: out of memory
// CHECK: 140000
// CHECK-NEXT: 140000
package main

import (
	"runtime"
	"time"
)

var jobs = make(chan int)
var results = make(chan int)
var frame []byte

//go:noinline
func send(b []byte, depth int) int {
	if depth == 0 {
		time.Sleep(time.Millisecond)
		return len(b)
	}
	return send(b, depth-1) + int(b[depth])
}

// The header keeps the pointer clear of the small values that later take this one's place in the frame.
type packet struct {
	header  [4]int
	payload []byte
}

//go:noinline
func process(p *packet, n int) int {
	p.payload = make([]byte, n)
	return send(p.payload, 4)
}

func main() {
	go func() {
		for n := range jobs {
			var p packet
			results <- process(&p, n)
		}
	}()
	go func() {
		for {
			time.Sleep(300 * time.Microsecond)
		}
	}()
	jobs <- 140_000
	println(<-results)
	time.Sleep(time.Millisecond)
	runtime.GC()
	frame = make([]byte, 140_000)
	println(len(frame))
}
