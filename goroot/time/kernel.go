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
func newChannelTimer(fire func(late int64), channel unsafe.Pointer) unsafe.Pointer

//export vole_go_new_callback_timer
func newCallbackTimer(fire func(late int64)) unsafe.Pointer

//export vole_go_set_timer
func setTimer(timer unsafe.Pointer, due, period int64) (wasPending bool)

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
	handle unsafe.Pointer
}

func startTimer(handle unsafe.Pointer, due, period int64) *Timer {
	t := &kernelTimer{Timer{initTimer: true}, handle}
	setTimer(handle, due, period)
	return &t.Timer
}

func syncTimer(c chan Time) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&c)) }

func newTimer(due, period int64, send func(any, uintptr, int64), c any, channel unsafe.Pointer) *Timer {
	return startTimer(newChannelTimer(func(late int64) { send(c, 0, late) }, channel), due, period)
}

// AfterFunc calls f in a new goroutine after the duration, unless the Timer is stopped first. The goroutine
// runs on the thread that called AfterFunc. The Timer's channel is nil.
func AfterFunc(d Duration, f func()) *Timer {
	return startTimer(newCallbackTimer(func(int64) { go f() }), when(d), 0)
}

func stopTimer(t *Timer) bool { return resetTimer(t, 0, 0) }

func resetTimer(t *Timer, due, period int64) bool {
	return setTimer((*kernelTimer)(unsafe.Pointer(t)).handle, due, period)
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
