// The explorer's scenarios for Go. With the tag "handlers" an interrupt handler cuts into them, and with
// "threads" so do threads and the other core. With neither, only time does. Both need "selects".
package main

import (
	"runtime"
	"runtime/rt"
	"sync/atomic"
	"time"
)

// The probe's registers and bits, as ../protocol.h has them.
const (
	probeDeclare  = 0x04
	probeReady    = 0x08
	probeScenario = 0x0C
	probeVariant  = 0x10
	probeOpen     = 0x14
	probeClose    = 0x18
	probePass     = 0x1C
	probeRetry    = 0x28

	contextBits  = 3
	clockMatters = 1 << 6
	cannotRun    = 1 << 7

	beat = 10 * time.Millisecond
)

type contexts uint32

const (
	inHandler contexts = 1 << iota
	inThread
	onOtherCore
)

//export explore_write
func writeProbe(register, value uint32)

//export explore_read
func readProbe(register uint32) uint32

//export explore_check_at_rest
func checkKernelAtRest()

//export explore_check_heap
func checkHeap()

type scenario struct {
	name     string
	variants int
	run      func()
}

// intrusion is what cuts into a scenario's body.
type intrusion struct {
	where  contexts
	action func()
}

// anywhere makes an intrusion of an action that neither waits nor allocates if it is in a handler.
func anywhere(action func()) intrusion { return intrusion{inHandler | inThread | onOtherCore, action} }

func threaded(action func()) intrusion { return intrusion{inThread | onOtherCore, action} }

var (
	variant    int
	available  contexts
	intrusions [2]intrusion
	unfinished atomic.Int32
	finished   rt.Signal
)

// race runs the body and the intrusions, and returns when all have ended.
func race(body func(), others ...intrusion) { raceWith(0, body, others) }

// raceTimed also lets a beat pass at each place.
func raceTimed(body func(), others ...intrusion) { raceWith(clockMatters, body, others) }

func raceWith(window uint32, body func(), others []intrusion) {
	for i, other := range others {
		intrusions[i] = other
		window |= uint32(other.where&available) << (i * contextBits)
		if other.where&available == 0 {
			window |= cannotRun
		}
	}
	unfinished.Store(int32(len(others)))
	// When the body first waits, this takes the stack, so that the body's frames have to leave it.
	go scribble()
	writeProbe(probeOpen, window)
	body()
	writeProbe(probeClose, 0)
	for unfinished.Load() != 0 {
		finished.Wait()
	}
	intrusions = [2]intrusion{}
}

func endIntrusion() {
	unfinished.Add(-1)
	finished.Wake()
}

// If this were inlined, a backtrace could not tell one call from the next.
//
//go:noinline
func expect(holds bool, failure string) {
	if !holds {
		panic(failure)
	}
}

// aside runs a scenario in a goroutine, all of whose frames are in the shared part of the stack.
func aside(run func()) {
	done := make(chan struct{})
	go func() {
		run()
		close(done)
	}()
	<-done
}

func main() {
	const values, heap = 0, 5
	groups := [...][]scenario{values: valueScenarios, channelScenarios, selectScenarios, timerScenarios,
		syncScenarios, heap: heapScenarios}
	for _, group := range groups {
		for _, each := range group {
			print(each.name)
			writeProbe(probeDeclare, uint32(each.variants))
		}
	}
	startHandler()
	startThreads()
	time.Sleep(time.Millisecond)
	writeProbe(probeReady, 0)

	group, index := 0, int(readProbe(probeScenario))
	for ; index >= len(groups[group]); group++ {
		index -= len(groups[group])
	}
	variant = int(readProbe(probeVariant))
	goroutines := runtime.NumGoroutine()
	if run := groups[group][index].run; group == values {
		run() // These are about main's own frames.
	} else {
		aside(run)
	}
	if runtime.NumGoroutine() != goroutines {
		time.Sleep(beat)
	}
	expect(runtime.NumGoroutine() == goroutines, "a goroutine is left waiting")
	checkKernelAtRest()
	if group == heap {
		checkHeap()
	}
	writeProbe(probePass, 0)
}
