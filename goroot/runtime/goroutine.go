package runtime

import _ "unsafe" // for go:linkname

//export vole_go_spawn
func startGoroutine(fn func())

//export vole_go_exit
func exitGoroutine()

//export vole_go_yield
func yieldGoroutine()

//export vole_go_empty_select
func emptySelect()

//export vole_go_count
func countGoroutines() int

//export vole_go_now
func nanotime() int64

// The kernel's lock keeps handlers, other threads and the other core out for a few steps.
//
//export vole_go_lock
func enterKernelLock() (state uint32)

//export vole_go_unlock
func leaveKernelLock(state uint32)

// systemGoroutines counts those of the runtime itself.
var systemGoroutines int

func spawn(fn func()) { startGoroutine(fn) }

func blockForever() {
	for {
		emptySelect()
	}
}

// Gosched lets the other goroutines of this thread run.
func Gosched() { yieldGoroutine() }

// NumGoroutine returns how many goroutines exist, on all threads.
func NumGoroutine() int { return countGoroutines() - systemGoroutines }

// timeOffset is the wall clock's reading, in nanoseconds since 1970, when the monotonic clock read zero.
// Its two words change together under the lock, which a program that never adjusts it does without.
var (
	timeOffset   int64
	timeAdjusted bool
)

// AdjustTimeOffset moves the wall clock by that many nanoseconds. The monotonic clock does not move.
func AdjustTimeOffset(offset int64) {
	state := enterKernelLock()
	timeOffset += offset
	timeAdjusted = true
	leaveKernelLock(state)
}

//go:linkname wallClockOffset time.wallClockOffset
func wallClockOffset() int64 {
	if !timeAdjusted {
		return 0
	}
	state := enterKernelLock()
	offset := timeOffset
	leaveKernelLock(state)
	return offset
}

// resumeWords is room for the stack pointer and all that a call preserves, on a core with an FPU too. No build
// tag says whether a user's own target has one.
const resumeWords = 26
