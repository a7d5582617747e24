// Package rt runs goroutines on threads that preempt each other, so that they can meet deadlines.
//
// The goroutines of one thread take turns: each runs until it waits. A thread that can run interrupts any of a
// lower priority on its core. Channels, select, package sync and timers work between threads and cores.
package rt

import (
	isync "internal/sync"
	"time"
)

//export vole_go_cores
func cores() int

//export vole_go_new_thread
func newThread(priority, core uint8, stack int, name *byte) uint8

//export vole_go_thread_index
func threadIndex() uint8

//export vole_go_spawn_on
func spawnOn(thread uint8, f func())

//export vole_go_set_time_slice
func setTimeSlice(nanoseconds int64)

//export vole_go_set_ceiling
func setCeiling(priority uint8)

// Config describes a thread.
type Config struct {
	Priority int    // from 0 to 255; higher is more urgent, and main's thread has 0
	Core     int    // main's thread is on core 0
	Stack    int    // bytes, shared by the thread's goroutines; 0 leaves it to the build
	Name     string // for fatal errors
}

// Thread runs goroutines. It lasts as long as the program.
type Thread struct{ index uint8 }

// NewThread starts a thread that has no goroutines yet. It panics if the chip has no such core.
func NewThread(config Config) *Thread {
	checkPriority(config.Priority)
	if config.Core < 0 || config.Core >= cores() {
		panic("rt: this chip has no such core")
	}
	if config.Stack < 0 {
		panic("rt: negative stack size")
	}
	var name *byte
	if config.Name != "" {
		name = &append([]byte(config.Name), 0)[0]
	}
	isync.Threaded = true
	return &Thread{newThread(uint8(config.Priority), uint8(config.Core), config.Stack, name)}
}

func checkPriority(priority int) {
	if priority < 0 || priority > 255 {
		panic("rt: priority out of range")
	}
}

// Go starts f in a new goroutine on the thread. The goroutines that it starts in turn stay there.
func (t *Thread) Go(f func()) {
	if f == nil {
		panic("rt: Go of nil func value")
	}
	if t.index == threadIndex() {
		go f()
	} else {
		spawnOn(t.index, f)
	}
}

// SetTimeSlice sets how long a thread runs before another of the same priority has a turn. It is 1 ms at first.
// With 0, a thread runs until it waits.
func SetTimeSlice(slice time.Duration) { setTimeSlice(int64(max(slice, 0))) }

// SetCeiling sets the highest priority whose threads wait for the collector when they allocate. It is 0 at
// first. Threads above it allocate from a reserve.
func SetCeiling(priority int) {
	checkPriority(priority)
	setCeiling(uint8(priority))
}

// Signal lets any thread, core or interrupt handler wake a goroutine. The zero value is ready to use.
type Signal struct {
	waiters isync.Queue
	raised  bool
}

// Wake ends the Wait that has lasted longest, or else the next one. Wakes that no Wait has seen count once.
// It never waits or allocates.
func (s *Signal) Wake() {
	state := isync.Enter()
	if s.waiters.Empty() {
		s.raised = true
	} else {
		s.waiters.WakeFirst()
	}
	isync.Leave(state)
}

// Wait parks the calling goroutine until Wake.
func (s *Signal) Wait() {
	for {
		state := isync.Enter()
		if s.raised {
			s.raised = false
			isync.Leave(state)
			return
		}
		if s.waiters.Wait(state) {
			return
		}
	}
}
