package time

import (
	"errors"
	"unsafe"
)

//export vole_go_now
func kernelNow() int64

//export vole_go_sleep
func kernelSleep(nanoseconds int64)

//export vole_go_new_channel_timer
func newChannelTimer(read func(late int64, value *Time), channel unsafe.Pointer) unsafe.Pointer

//export vole_go_new_callback_timer
func newCallbackTimer(call func()) unsafe.Pointer

//export vole_go_set_channel_timer
func setChannelTimer(timer unsafe.Pointer, due, period int64) (wasPending bool)

//export vole_go_set_callback_timer
func setCallbackTimer(timer unsafe.Pointer, due int64) (wasPending bool)

// The kernel has room for a Time of up to 24 bytes.
const _ = 24 - unsafe.Sizeof(Time{})

// Package runtime provides this.
//
//go:linkname wallClockOffset
func wallClockOffset() int64

// The monotonic clock starts when it is first read, so no initialiser needs to read it.
const startNano = 0

// A reading of 0 would stand for no reading, and for a timer that is stopped.
func runtimeNano() int64 { return kernelNow() + 1 }

func runtimeNow() (sec int64, nsec int32, mono int64) {
	mono = runtimeNano()
	wall := uint64(mono + wallClockOffset())
	seconds := wall / 1e9
	return int64(seconds), int32(wall - seconds*1e9), mono
}

func now() (sec int64, nsec int32, mono int64) { return runtimeNow() }

func runtimeIsBubbled() bool { return false }

// Sleep pauses the calling goroutine for at least the duration. Other goroutines run meanwhile.
func Sleep(d Duration) { kernelSleep(int64(d)) }

// kernelTimer starts with a Timer, or a Ticker, which has the same fields.
type kernelTimer struct {
	Timer
	calls  bool // a function, and has no channel
	handle unsafe.Pointer
}

func syncTimer(c chan Time) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&c)) }

// The kernel does the sending itself, in one step with its check that the timer has not been reset.
func newTimer(due, period int64, _ func(any, uintptr, int64), _ any, channel unsafe.Pointer) *Timer {
	read := func(late int64, value *Time) { *value = Now().Add(Duration(-late)) }
	t := &kernelTimer{Timer{initTimer: true}, false, newChannelTimer(read, channel)}
	setChannelTimer(t.handle, due, period)
	return &t.Timer
}

func sendTime(any, uintptr, int64) {}

// AfterFunc calls f in a new goroutine after the duration, unless the Timer is stopped first. The goroutine
// runs on the thread that called AfterFunc. The Timer's channel is nil.
func AfterFunc(d Duration, f func()) *Timer {
	t := &kernelTimer{Timer{initTimer: true}, true, newCallbackTimer(func() { go f() })}
	setCallbackTimer(t.handle, when(d))
	return &t.Timer
}

func stopTimer(t *Timer) bool { return resetTimer(t, 0, 0) }

func resetTimer(timer *Timer, due, period int64) bool {
	t := (*kernelTimer)(unsafe.Pointer(timer))
	if t.calls {
		return setCallbackTimer(t.handle, due)
	}
	return setChannelTimer(t.handle, due, period)
}

// Local time is UTC. Zones come only from LoadLocationFromTZData and package time/tzdata.

var platformZoneSources []string

func initLocal() { localLoc.name = "UTC" }

func gorootZoneSource(string) (string, bool) { return "", false }

var errNoFiles = errors.New("no file system")

func open(string) (uintptr, error)      { return 0, errNoFiles }
func read(uintptr, []byte) (int, error) { return 0, errNoFiles }
func preadn(uintptr, []byte, int) error { return errNoFiles }
func closefd(uintptr)                   {}
func interrupt()                        {}
