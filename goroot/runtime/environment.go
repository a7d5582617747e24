// Package runtime is what compiled Go calls, and Go's own runtime API as far as a microcontroller has it.
package runtime

import _ "unsafe" // for go:linkname

// These are the same on every chip, as in TinyGo. Build tags tell chips apart.
const (
	GOOS     = "linux"
	GOARCH   = "arm"
	Compiler = "tinygo"
)

// Version returns the release of Go whose language and library the program was built with.
func Version() string { return "go1.26" }

// GOROOT returns "": the program has no Go tree to read.
func GOROOT() string { return "" }

// NumCPU returns 1, since the goroutines of a thread share one core.
func NumCPU() int { return 1 }

// GOMAXPROCS returns 1 and changes nothing.
func GOMAXPROCS(n int) int { return 1 }

// SetDefaultGOMAXPROCS changes nothing.
func SetDefaultGOMAXPROCS() {}

// LockOSThread does nothing: a goroutine always stays on its thread.
func LockOSThread() {}

// UnlockOSThread does nothing.
func UnlockOSThread() {}

// NumCgoCall returns 0: calls to C are ordinary calls, and are not counted.
func NumCgoCall() int64 { return 0 }

// Pinner has nothing to do but keep objects alive, since they never move.
type Pinner struct{ pinned []any }

// Pin keeps the object alive until Unpin.
func (p *Pinner) Pin(pointer any) { p.pinned = append(p.pinned, pointer) }

// Unpin releases all that was pinned.
func (p *Pinner) Unpin() { p.pinned = nil }

// There is no profiler. These accept the settings that portable programs make.

var MemProfileRate int

func SetBlockProfileRate(rate int)         {}
func SetMutexProfileFraction(rate int) int { return 0 }
func SetCPUProfileRate(hz int)             {}

var randomState uint64

// rand seeds math/rand and hash/maphash. It is SplitMix64 and no source of secrets: see crypto/rand.
//
//go:linkname rand
func rand() uint64 {
	// Firmware that has waited for the outside world then differs from one reset to the next.
	var seed uint64
	if randomState == 0 {
		seed = uint64(nanotime())
	}
	state := enterKernelLock()
	randomState += seed + 0x9E3779B97F4A7C15
	z := randomState
	leaveKernelLock(state)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}
