// Values of any size cross channels whole and in order between cores, threads and a handler, during
// collections too, and interrupts are never masked for long.
// RUN: %run -target=pico -serial=uart -stats -seed=3 %s 2> %t | FileCheck %s && %masked_briefly %t
// CHECK: all whole and in order
package main

import (
	"runtime"
	"runtime/interrupt"
	"runtime/rt"
	"runtime/volatile"
	"time"
	"unsafe"
)

const senders, rounds = 4, 150

type message struct {
	sender, number int
	note           *int
	body           [20]int
}

type oddBytes [37]byte

var (
	buffered = make(chan message, 3)
	direct   = make(chan message)
	bytes    = make(chan oddBytes, 1)
	handled  int
)

func compose(sender, number int, note *int) message {
	m := message{sender: sender, number: number, note: note}
	for index := range m.body {
		m.body[index] = number*index + sender
	}
	return m
}

func send(sender int, out chan<- message) {
	for number := range rounds {
		note := number
		out <- compose(sender, number, &note)
	}
}

// The RP2040's alarm 2.
func timerRegister(offset uintptr) *volatile.Register32 {
	return (*volatile.Register32)(unsafe.Pointer(0x40054000 + offset))
}

func onAlarm(interrupt.Interrupt) {
	const alarm, rawTime, raised = 0x18, 0x28, 0x34
	timerRegister(raised).Set(1 << 2)
	select {
	case buffered <- compose(0, handled, nil):
		handled++
	default:
	}
	if handled < rounds {
		timerRegister(alarm).Set(timerRegister(rawTime).Get() + 173)
	}
}

func main() {
	second := rt.NewThread(rt.Config{Core: 1})
	second.Go(func() { send(1, buffered) })
	second.Go(func() { send(2, direct) })
	rt.NewThread(rt.Config{}).Go(func() { send(3, direct) })
	rt.NewThread(rt.Config{Priority: 1}).Go(func() {
		for number := range byte(rounds) {
			bytes <- oddBytes{0: number, 18: 7, 36: ^number}
			time.Sleep(300 * time.Microsecond)
		}
	})
	go func() {
		for {
			time.Sleep(5 * time.Millisecond)
			runtime.GC()
		}
	}()
	const enableBits = 0x2038
	timerRegister(enableBits).Set(1 << 2)
	onAlarm(interrupt.Interrupt{})
	interrupt.New(2, onAlarm).Enable()

	var next [senders]int
	var nextByte byte
	for range (senders + 1) * rounds {
		var m message
		select {
		case m = <-buffered:
		case m = <-direct:
		case got := <-bytes:
			if got != (oddBytes{0: nextByte, 18: 7, 36: ^nextByte}) {
				panic("torn bytes")
			}
			nextByte++
			continue
		case <-time.After(time.Second):
			panic("a value was lost")
		}
		if m != compose(m.sender, next[m.sender], m.note) || m.sender != 0 && *m.note != m.number {
			panic("a torn message")
		}
		next[m.sender]++
	}
	println("all whole and in order")
}
